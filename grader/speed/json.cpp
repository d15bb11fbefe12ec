// `lab bench` and `lab sweep` for scripts. They share a file because the JSON library is slow to compile.
#include <nlohmann/json.hpp>

#include "grader/speed/estimates.h"
#include "grader/speed/result.h"
#include "grader/speed/sweep.h"
#include "grader/support/text.h"

namespace lab {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }
Json or_null(const std::string& text) { return text.empty() ? Json() : Json(printable(text)); }

void add_time(Json& object, const std::string& prefix, const std::optional<TimeSummary>& time) {
  object[prefix + "us"] = time ? Json(time->median_us) : Json();
  object[prefix + "spread_us"] = time ? Json(time->spread_us) : Json();
}

Json entry_json(const BenchResult& result, const Contest& contest, const Entry& entry) {
  const char* untimed = entry.has_failed ? "failed" : "absent";
  Json object = {{"part", name_of(entry.part)},
                 {"name", entry.name},
                 {"status", entry.time ? "timed" : untimed},
                 {"reason", or_null(entry.reason)}};
  add_time(object, "", entry.time);
  const Figures figures = entry.time ? figures_of(result, contest, entry) : Figures();
  object["gbs"] = entry.time ? Json(figures.gbs) : Json();
  object["gflops"] = or_null(figures.gflops);
  object["share_of_limit"] = or_null(figures.share_of_limit);
  object["over_cpu"] = or_null(figures.over_cpu);
  object["with_copies_us"] = or_null(figures.with_copies_us);
  object["over_cpu_with_copies"] = or_null(figures.over_cpu_with_copies);
  return object;
}

Json contest_json(const BenchResult& result, const Contest& contest, Json object) {
  const Limit limit = limit_of(result, contest);
  object.update({{"work", contest.work},
                 {"bytes", contest.bytes},
                 {"flops", contest.flops},
                 {"limit_us", limit.us},
                 {"bound", limit.bound},
                 {"includes_copies", contest.includes_copies},
                 {"upload_us", contest.upload_us},
                 {"download_us", contest.download_us}});
  for (const Part part : {Part::kStudent, Part::kSolution, Part::kPeer, Part::kTuned, Part::kCopy, Part::kCpu}) {
    const Entry* best = contest.best(part);
    add_time(object, std::string(name_of(part)) + "_", best != nullptr ? best->time : std::nullopt);
  }
  object["contenders"] = Json::array();
  for (const Entry& entry : contest.entries) object["contenders"].push_back(entry_json(result, contest, entry));
  return object;
}

}  // namespace

std::string bench_json(const BenchResult& result) {
  Json document = {{"schema", 1},
                   {"device", result.device},
                   {"copy_gbs", result.copy_gbs},
                   {"peak_gflops", result.peak_gflops},
                   {"cpu_threads", result.cpu_threads},
                   {"rows", Json::array()}};
  for (const BenchRow& row : result.rows) {
    Json object = contest_json(result, row.large, {{"name", row.name}, {"peer", or_null(row.peer)}});
    object["full_hd"] = contest_json(result, row.small, Json::object());
    document["rows"].push_back(std::move(object));
  }
  return document.dump(2) + '\n';
}

std::string estimates_json(const EstimateTable& table) {
  const auto figure = [](double us) { return us > 0 ? Json(us) : Json(); };
  Json document = {{"schema", 1}, {"device", table.device}, {"estimated", true}, {"rows", Json::array()}};
  for (const EstimatedRow& row : table.rows) {
    Json answers = Json::array();
    for (const EstimatedAnswer& answer : row.answers)
      answers.push_back(
          {{"name", answer.name}, {"estimated_us", figure(answer.us)}, {"reason", or_null(answer.reason)}});
    document["rows"].push_back({{"name", row.name},
                                {"work", row.work},
                                {"solution_estimated_us", figure(row.baseline.solution_us)},
                                {"tuned_estimated_us", figure(row.baseline.tuned_us)},
                                {"limit_us", figure(row.baseline.limit_us)},
                                {"answers", answers}});
  }
  return document.dump(2) + '\n';
}

std::string sweep_json(const Sweep& sweep) {
  Json document = {{"schema", 1},
                   {"exercise", sweep.exercise},
                   {"file", printable(sweep.file)},
                   {"backend", sweep.device.empty() ? "emulator" : "gpu"},
                   {"device", or_null(sweep.device)},
                   {"counted_on", sweep.counted_on},
                   {"timed_on", or_null(sweep.timed_on)},
                   {"estimated_on", or_null(sweep.estimated_on)},
                   {"constant", or_null(sweep.constant)},
                   {"problem", or_null(sweep.problem)},
                   {"blocks", Json::array()}};
  for (const SweptBlock& swept : sweep.blocks) {
    Json object = {{"x", swept.block.x},
                   {"y", swept.block.y},
                   {"own", swept.is_own},
                   {"status", swept.status},
                   {"reason", or_null(swept.reason)}};
    for (size_t i = 0; i < kSweepCounters.size(); ++i) {
      object[std::string(kSweepCounters.at(i).key)] = swept.counters ? Json(swept.counters->at(i)) : Json();
    }
    add_time(object, "", swept.time);
    object["estimated_us"] = or_null(swept.estimated_us);
    object["value"] = or_null(swept.value);
    document["blocks"].push_back(std::move(object));
  }
  return document.dump(2) + '\n';
}

}  // namespace lab
