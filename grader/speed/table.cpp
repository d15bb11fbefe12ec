// `lab bench` for the terminal.
#include <fmt/format.h>

#include "grader/speed/result.h"
#include "grader/support/text.h"

namespace lab {
namespace {

constexpr const char* kColumns = "  {:<29}{:>11}{:>8}{:>7}{:>8}{:>7}{:>8}{:>13}{:>8}";

std::string figure(const std::optional<double>& value, int decimals, std::string_view unit = "") {
  return value ? fmt::format("{:.{}f}{}", *value, decimals, unit) : "";
}

std::string ratio(const std::optional<double>& value) { return figure(value, value && *value < 10 ? 2 : 0, "x"); }

std::string entry_line(const BenchResult& result, const Contest& contest, const Entry& entry) {
  if (!entry.time) {
    return fmt::format("  {:<29} {}{}\n", entry.name, entry.has_failed ? "FAILED. " : "", entry.reason);
  }
  const Figures figures = figures_of(result, contest, entry);
  const auto share = figures.share_of_limit ? std::optional(100 * *figures.share_of_limit) : std::nullopt;
  const std::string line = fmt::format(fmt::runtime(kColumns), entry.name, figure(entry.time->median_us, 1),
                                       figure(entry.time->spread_us, 1), figure(figures.gbs, figures.gbs < 10 ? 1 : 0),
                                       figure(figures.gflops, 0), figure(share, 0, "%"), ratio(figures.over_cpu),
                                       figure(figures.with_copies_us, 1), ratio(figures.over_cpu_with_copies));
  return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
}

std::string contest_text(const BenchResult& result, const BenchRow& row, const Contest& contest) {
  const Limit limit = limit_of(result, contest);
  std::string text = fmt::format("\n{}: {}{}. The {} sets a limit of {:.1f} us.\n", row.name, contest.work,
                                 contest.includes_copies ? ", copies included" : "", limit.bound, limit.us);
  text += fmt::format(fmt::runtime(kColumns), "", "median us", "spread", "GB/s", "GFLOP/s", "limit", "v. CPU",
                      "with copies", "v. CPU") +
          '\n';
  for (const Entry& entry : contest.entries) text += entry_line(result, contest, entry);

  const Entry* tuned = contest.best(Part::kTuned);
  const Entry* peer = contest.best(Part::kPeer);
  if (tuned != nullptr && peer != nullptr) {
    text += fmt::format("  Tuned runs at {:.2f} times the speed of its peer.\n",
                        peer->time->median_us / tuned->time->median_us);
  }
  if (const Entry* student = contest.best(Part::kStudent); student != nullptr && tuned != nullptr) {
    text += fmt::format("  Yours takes {:.2f} times as long as tuned.\n",
                        student->time->median_us / tuned->time->median_us);
  }
  return text;
}

}  // namespace

std::string bench_text(const BenchResult& result) {
  std::string text =
      fmt::format("{}: a copy moves {:.0f} GB/s, and the peak is {:.0f} GFLOP/s. The CPU has {}.\n", result.device,
                  result.copy_gbs, result.peak_gflops, counted(result.cpu_threads, "thread"));
  for (const BenchRow& row : result.rows)
    text += contest_text(result, row, row.large) + contest_text(result, row, row.small);
  return printable(text);
}

}  // namespace lab
