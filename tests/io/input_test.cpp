#include <fmt/format.h>

#include "io/table/reader.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

Input read(const std::vector<std::string>& texts, const InputOptions& options = {}) {
  std::vector<Table> tables;
  tables.reserve(texts.size());
  for (const std::string& text : texts) {
    tables.push_back(
        parse_table({tables.empty() ? "a.csv" : "b.csv", text}, options.format, {options.by}));
  }
  return plain_input(select_data(tables, options.selection()));
}

const char* const clean = "x,y\n1.5,2\n-3,40.25\n5,6\n";

TEST(Input, ReadsTablesAsPeopleSaveThem) {
  const Matrix expected = read({clean, clean}).samples.points;
  ASSERT_EQ(expected.topRows(3), (Matrix{{1.5, 2}, {-3, 40.25}, {5, 6}}));
  for (const char* text : {
           "x;y\n1.5;2\n-3;40.25\n5;6",
           "x;y\r\n1,5;2\r\n-3;40,25\r\n5;6\r\n",
           "x\ty\r1.5\t2\r-3\t40.25\r5\t6\r",
           "   x      y\n 1.5      2\n  -3  40.25\n   5      6\n",
           "x,y\n\"1,5\",\"2\"\n-3,\"40,25\"\n5,6\n",
           "\n\nx, y\n\n+1.5 , 2e0\n,\n-3,40.25\n5,6\n\n",
           "My data\n\nx,y\n1.5,2\n-3,40.25\n5,6\n",
           "My data,\nSaved in May, 2020,by me\nx,y\n1.5,2\n-3,40.25\n5,6\n",
           "sep=;\nx;y;\n1.5;2;\n-3;40.25;\n5;6;\n",
           "1.5,2\n-3,40.25\n5,6\n",
           "# x y\n1.5 2\n-3 40.25\n5 6\n",
           "Y,X\n2,1.5\n40.25,-3\n6,5\n",
           ",x,y\n0,1.5,2\n1,-3,40.25\n2,5,6\n",
           "\"x\" \"y\"\n\"1\" 1.5 2\n\"2\" -3 40.25\n\"3\" 5 6\n",
           "Unnamed: 0,x,y\n0,1.5,2\n1,-3,40.25\n2,5,6\n",
           "x,subject_id,y,note\n1.5,17,2,\"a, \"\"b\"\"\nc\"\n-3,4,40.25,\n5,9,6,d\n",
           "x,y\n1.5,2\nNA,7\n-3,40.25\n8,\n5,6\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_EQ(read({clean, text}).samples.points, expected);
  }
}

TEST(Input, ReadsOneColumnOfDecimalCommas) {
  EXPECT_EQ(Vector(read({"x\n1,5\n2\n3,25\n", "x\n0\n"}).samples.points), vec({1.5, 2, 3.25, 0}));
  const std::string unclear = "x\n1,5\n3,25\n";
  EXPECT_THAT([&] { read({unclear, unclear}); }, refuses("a.csv, line 2"));
  EXPECT_EQ(read({unclear, unclear}, {.format = {Decimal::comma}}).samples.points(1, 0), 3.25);
}

TEST(Input, DoesNotGuessAtThousands) {
  const std::string text = "x,y\n1.5,\"3,750\"\n2.5,950\n";
  EXPECT_THAT([&] { read({text, text}); }, refuses("line 2: the decimal mark of '3,750'"));
  EXPECT_EQ(read({text, text}, {.format = {Decimal::point}}).samples.points(0, 1), 3750);
  const std::string german = "x;y\n1,5;3.750\n2,5;950\n";
  EXPECT_THAT([&] { read({german, german}); }, refuses("'3.750'"));
  EXPECT_EQ(read({german, german}, {.format = {Decimal::comma}}).samples.points(0, 1), 3750);
}

TEST(Input, NamesTheLineAndTheCause) {
  for (const auto& bad : std::vector<std::pair<std::string, std::string>>{
           {"x,y\n1,2\n\n3,oops\n5,6\n", "b.csv, line 4: 'oops' in column y"},
           {"x,y\n1,oops\n3,4\n5,6\n", "line 2: 'oops'"},
           {"1.5,oops\n3,4\n5,6\n", "line 1"},
           {"x,y\n1,2\n3,inf\n", "line 3: column y has a value that is infinite"},
           {"x,y\n1,2\n3,1e999\n", "line 3"},
           {"x,y\n1,2\n3\n5,6\n", "line 3: 1 cell,"},
           {"x,y\n1,2\n3,4,5\n5,6\n", "line 3: 3 cells"},
           {"x,y\n1,2\n\"3,4\n5,6\n", "line 3: a quote"},
           {"x,z\n1,2\n", "column y has numbers in a.csv but is missing in b.csv"},
           {"x,y,z\n1,2,3\n", "column z has numbers in b.csv"},
           {"x,y\n1,a\n", "is text in b.csv"},
           {"x,y,y\n1,2,3\n", "two columns named 'y'"},
           {"0,1\n2,2\n3,5\n", "could be column names or data"},
           {"x,y\n", "no rows"},
           {"", "no rows"},
       }) {
    EXPECT_THAT([&] { read({clean, bad.first}); }, refuses(bad.second)) << bad.first;
  }
}

TEST(Input, SplitsGroupsAndAccountsForEveryRow) {
  const std::string text = "kind,x,name\nBb,1,u\nA,2,v\nc,3,w\nA,NA,x\nBB,5,y\n,6,z\n";
  EXPECT_THAT([&] { read({text}, {.by = "kind"}); }, refuses("A (2), BB (2), c (1)"));
  const Input input = read({text}, {.by = "Kind", .groups = {"bb", "a"}});
  EXPECT_EQ(Vector(input.samples.points), vec({1, 5, 2}));
  EXPECT_EQ(input.groups[1].dropped, 1);
  EXPECT_EQ(input.ignored.at(0).column, "name");
  using testing::HasSubstr;
  EXPECT_THAT(input.notes,
              testing::ElementsAre(HasSubstr("one group: BB (1), Bb (1)"), HasSubstr("c (1)"),
                                   HasSubstr("no kind"), HasSubstr("most rows in x (1)")));
}

TEST(Input, MatchesNumericLabelsByValue) {
  const Input input = read({"g,x\n0.0,1\n1.0,2\n0.00,3\n"}, {.by = "g", .groups = {"1", "0"}});
  EXPECT_EQ(Vector(input.samples.points), vec({2, 1, 3}));
}

TEST(Input, ChecksWeights) {
  const InputOptions options{.weights = {"r", "s"}};
  EXPECT_EQ(read({"x,r,s\n0,3,1\n1,0,3\n"}, options).samples.s, vec({1, 3}));
  EXPECT_THAT([&] { read({"x,r,s\n0,3,1\n1,-1,3\n"}, options); }, refuses("line 3: the weight -1"));
  EXPECT_THAT([&] { read({"x,r,s\n0,3,0\n1,1,0\n"}, options); }, refuses("column s are all zero"));
}

TEST(Input, ReadsBackWhatWasWritten) {
  for_all(200, [](Stream& stream) {
    const Matrix values = 100 * normal_matrix(2 + below(8, stream), 2 + below(4, stream), stream);
    const char separator = std::string_view(",;\t ")[below(4, stream)];
    const char mark = separator != ',' && below(2, stream) == 0 ? ',' : '.';
    const bool quoted = below(2, stream) == 0;
    std::string text;
    for (Index i = -below(2, stream); i < values.rows(); ++i) {
      for (Index j = 0; j < values.cols(); ++j) {
        std::string cell = i < 0 ? fmt::format("c{}", j) : fmt::format("{}", values(i, j));
        std::ranges::replace(cell, '.', mark);
        text += fmt::format("{0}{1}{0}{2}", quoted ? "\"" : "", cell,
                            j + 1 < values.cols() ? separator : '\n');
      }
    }
    EXPECT_EQ(read({text, text}).samples.points.topRows(values.rows()), values) << text;
  });
}

}  // namespace
}  // namespace pwinfer
