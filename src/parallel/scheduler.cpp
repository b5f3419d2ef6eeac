#include "parallel/scheduler.hpp"

#include <fmt/format.h>

#include <bit>
#include <thread>
#include <utility>

#include "core/stopwatch.hpp"
#include "core/watch.hpp"
#include "parallel/dispenser.hpp"
#include "pwinfer/error.hpp"

namespace pwinfer {
namespace {

// A rank inside a long block asks this often whether another has stopped.
constexpr double seconds_between_questions = 0.25;

constexpr double microseconds = 1e6;

// What a rank tells rank 0: its last claim and the time that took, and the blocks that it wants.
// The answer is a claim, and whether the work is closed.
struct Question {
  Index task = -1;
  Index blocks = 0;
  Index set_up_time = 0;
  Index computing_time = 0;
  Index wanted = 0;
  Index least = 0;
};
constexpr Question only_asking;
constexpr Question closing{.wanted = -1};

struct Answer {
  Claim claim;
  Index is_closed = 0;
  std::array<Index, 2> unused{};
};

Answer answer(Dispenser& dispenser, const Question& question) {
  if (question.blocks > 0) {
    dispenser.finish(question.task, question.blocks,
                     static_cast<double>(question.set_up_time) / microseconds,
                     static_cast<double>(question.computing_time) / microseconds);
  }
  if (question.wanted == closing.wanted) dispenser.close();
  return {question.wanted > 0 ? dispenser.take(question.task, question.wanted, question.least)
                              : Claim(),
          static_cast<Index>(dispenser.is_closed())};
}

struct Stop : std::exception {};

class Worker {
 public:
  Worker(const Job& job, const WorkerHooks& hooks, const Ranks::Service& service,
         std::function<void()> report)
      : job_(job), hooks_(hooks), service_(service), report_(std::move(report)) {}

  Answer ask(const Question& question) {
    since_question_ = {};
    return std::bit_cast<Answer>(service_(std::bit_cast<Ranks::Message>(question)));
  }

  // Rank 0 stays until the others are done, to report on them and to hear a signal.
  void work(const Dispenser& dispenser) {
    const Watch watch([this] { look(); });
    for (Question question{.wanted = threads(), .least = threads()};; hooks_.save(false)) {
      look();
      const Answer next = ask(question);
      if (next.is_closed != 0) throw Stop();
      if (next.claim.count == 0) break;
      question = compute(next.claim);
    }
    hooks_.save(true);
    for (; dispenser.is_busy(); std::this_thread::sleep_for(std::chrono::milliseconds(1)))
      heartbeat();
  }

  void keep_finished() {
    for (Index i = 0; i < std::ssize(results_); ++i) {
      if (results_[i].size() > 0) hooks_.keep(job_[claim_.task], claim_.first + i, results_[i]);
    }
    results_.clear();
  }

 private:
  void look() {
    if (hooks_.should_stop() ||
        (since_question_.seconds() > seconds_between_questions && ask(only_asking).is_closed != 0))
      throw Stop();
    report_();
  }

  Question compute(const Claim& claim) {
    const Task& task = job_[claim.task];
    const Stopwatch clock;
    double set_up = 0;
    try {
      if (std::exchange(claim_, claim).task != claim.task) {
        compute_ = nullptr;
        compute_ = task.start();
      }
      set_up = clock.seconds();
      results_.resize(claim.count);
      const auto one = [&](Index i) {
        results_[i] = compute_block(task.blocks, claim.first + i, compute_);
      };
      if (task.blocks.small) {
        parallel_for(claim.count, one);
      } else {
        for (Index i = 0; i < claim.count; ++i) one(i);
      }
    } catch (const SolverError& error) {
      throw SolverError(fmt::format("{}: {}", task.name, error.what()));
    }
    const double computing = clock.seconds() - set_up;
    keep_finished();
    const auto count = static_cast<double>(claim.count);
    const double rounds =
        std::clamp(hooks_.claim_seconds / computing * count / threads(), 1.0, 8 * count);
    return {claim.task,
            claim.count,
            std::lround(set_up * microseconds),
            std::lround(computing * microseconds),
            threads() * static_cast<Index>(rounds),
            threads()};
  }

  const Job& job_;
  const WorkerHooks& hooks_;
  const Ranks::Service& service_;
  std::function<void()> report_;
  Stopwatch since_question_;
  Claim claim_;
  BlockFunction compute_;
  std::vector<Matrix> results_;
};

}  // namespace

bool work_through(const Job& job, const std::vector<Claim>& missing, const WorkerHooks& hooks,
                  const Execution& execution) {
  const Ranks& ranks = *execution.ranks;
  Dispenser dispenser(job, missing, ranks.size());
  const auto service = [&](const Ranks::Message& question) {
    return std::bit_cast<Ranks::Message>(answer(dispenser, std::bit_cast<Question>(question)));
  };
  bool is_stopped = false;
  ranks.serve(service, [&](const Ranks::Service& ask) {
    Worker worker(job, hooks, ask, [&] { execution.progress(dispenser.fraction()); });
    // Saving comes first, because a launcher may kill this rank a second after its signal.
    const auto wind_up = [&] {
      try {
        worker.keep_finished();
        hooks.save(true);
      } catch (...) {
        worker.ask(closing);
        throw;
      }
      worker.ask(closing);
    };
    try {
      worker.work(dispenser);
    } catch (const Stop&) {
      is_stopped = true;
      hooks.stopping();
      wind_up();
    } catch (...) {
      wind_up();
      throw;
    }
  });
  return ranks.gather(Matrix::Constant(1, 1, is_stopped ? 1 : 0)).isZero(0);
}

}  // namespace pwinfer
