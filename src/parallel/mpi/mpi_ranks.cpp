#include "parallel/mpi/world.hpp"

#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "core/require.hpp"
#include "core/stopwatch.hpp"

namespace pwinfer {
namespace {

// Only failed ranks meet here, so the meeting cannot be confused with other work.
MPI_Comm failures = MPI_COMM_NULL;

class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    // Under a launcher that it does not know, Open MPI would start a daemon, which needs ssh.
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED) {
      MPI_Finalize();
      throw std::runtime_error(
          "this MPI cannot be called from a second thread; use one with MPI_THREAD_SERIALIZED");
    }
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm_dup(MPI_COMM_WORLD, &failures);
  }
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;
  ~MpiRanks() override {
    // The first rank to exit with an error ends the others, so rank 0 must have spoken by then.
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  void together(const std::function<void()>& work) const override {
    std::exception_ptr own;
    std::string message;
    int is_input_error = 0;
    try {
      work();
    } catch (const std::exception& error) {
      own = std::current_exception();
      message = error.what();
      is_input_error = static_cast<int>(dynamic_cast<const InputError*>(&error) != nullptr);
    }
    int first = own ? rank_ : size_;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == size_) return;
    MPI_Bcast(&is_input_error, 1, MPI_INT, first, MPI_COMM_WORLD);
    message = broadcast_from(first, std::move(message));
    if (first == rank_) std::rethrow_exception(own);
    if (is_input_error != 0) throw InputError(message);
    throw std::runtime_error(message);
  }

  [[nodiscard]] Matrix gather(Matrix mine) const override {
    Matrix all(mine.rows(), mine.cols() * size_);
    const auto count = static_cast<int>(mine.size());
    MPI_Allgather(mine.data(), count, MPI_DOUBLE, all.data(), count, MPI_DOUBLE, MPI_COMM_WORLD);
    return all;
  }

  [[nodiscard]] std::string broadcast(std::string text) const override {
    return broadcast_from(0, std::move(text));
  }

  // Plain messages work on every network, where one-sided operations do not.
  void serve(const Service& service,
             const std::function<void(const Service&)>& work) const override {
    const auto ask = [](const Message& question) {
      Message answer{};
      MPI_Sendrecv(question.data(), words, MPI_INT64_T, 0, question_tag, answer.data(), words,
                   MPI_INT64_T, 0, question_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      return answer;
    };
    std::exception_ptr error;
    {
      const std::jthread server([&] {
        if (rank_ == 0) answer_others(service);
      });
      try {
        work(rank_ == 0 ? service : Service(ask));
      } catch (...) {
        error = std::current_exception();
      }
      if (rank_ != 0) MPI_Send(nullptr, 0, MPI_INT64_T, 0, farewell_tag, MPI_COMM_WORLD);
    }
    together([&] {
      if (error) std::rethrow_exception(error);
    });
  }

 private:
  static constexpr int words = std::tuple_size_v<Message>;
  static constexpr int question_tag = 1;
  static constexpr int farewell_tag = 2;

  // It sleeps between looks, because a blocking receive would spin on the core that rank 0 works
  // on.
  void answer_others(const Service& service) const {
    for (int working = size_ - 1; working > 0;) {
      int has_message = 0;
      MPI_Status status;
      for (int look = 0; look < 2 && has_message == 0; ++look) {
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_message, &status);
      }
      if (has_message == 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        continue;
      }
      Message message{};
      MPI_Recv(message.data(), words, MPI_INT64_T, status.MPI_SOURCE, status.MPI_TAG,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (status.MPI_TAG == farewell_tag) {
        --working;
      } else {
        MPI_Send(service(message).data(), words, MPI_INT64_T, status.MPI_SOURCE, question_tag,
                 MPI_COMM_WORLD);
      }
    }
  }
  static std::string broadcast_from(int root, std::string text) {
    std::uint64_t size = text.size();
    MPI_Bcast(&size, 1, MPI_UINT64_T, root, MPI_COMM_WORLD);
    text.resize(size);
    constexpr std::uint64_t piece = 1 << 30;
    for (std::uint64_t sent = 0; sent < size; sent += piece) {
      MPI_Bcast(text.data() + sent, static_cast<int>(std::min(piece, size - sent)), MPI_CHAR, root,
                MPI_COMM_WORLD);
    }
    return text;
  }

  int rank_ = 0;
  int size_ = 1;
};

}  // namespace

const bool has_mpi = true;

std::unique_ptr<Ranks> start_mpi() { return std::make_unique<MpiRanks>(); }

void abort_if_alone(const char* message, int status) {
  MPI_Request meeting = MPI_REQUEST_NULL;
  MPI_Ibarrier(failures, &meeting);
  int all_came = 0;
  for (const Stopwatch waiting; all_came == 0 && waiting.seconds() < 20;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    MPI_Test(&meeting, &all_came, MPI_STATUS_IGNORE);
  }
  if (all_came != 0) return;
  fmt::print(stderr, "pwinfer: {}\n", message);
  MPI_Abort(MPI_COMM_WORLD, status);
}

}  // namespace pwinfer
