#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "grader/cli/common.h"
#include "grader/output/html/listing.h"
#include "grader/output/html/result_html.h"
#include "grader/output/report/player.h"
#include "grader/output/report/report_page.h"
#include "grader/output/text.h"
#include "grader/output/trace_text.h"
#include "grader/pipeline/compile/script.h"
#include "grader/pipeline/judge/ending.h"
#include "grader/support/errors.h"
#include "grader/support/text.h"

namespace lab {
namespace {

constexpr size_t kMostTraceSteps = 5000;

struct Traced {
  std::string title;
  Source source;
  LocatedTrace located;
  std::vector<Finding> findings;
  Verdict verdict = Verdict::kPass;
};

/// "7", "2,3" or "d_out[7]". A program has no `shape`, so it needs the last.
emu::BufferCell parse_element(const std::string& text, const std::string& name, const std::optional<Shape>& shape) {
  const size_t open = text.ends_with(']') ? text.rfind('[') : std::string::npos;
  const bool is_named = open != std::string::npos;
  const std::string inside = is_named ? text.substr(open + 1, text.size() - open - 2) : text;
  const size_t comma = shape ? inside.find(',') : std::string::npos;
  const std::string row = comma == std::string::npos ? "0" : inside.substr(0, comma);
  const std::string column = inside.substr(comma + 1);
  if (!is_digits(row) || !is_digits(column) || inside.size() > 18 || (!shape && !is_named))
    throw UsageError(fmt::format("--element takes {}, not \"{}\".",
                                 shape ? "an index, or ROW,COLUMN" : "a buffer's name and an index, such as 'd_out[7]'",
                                 text));
  if (!shape) return {text.substr(0, open), std::stoul(column)};
  const size_t cell = std::stoul(row) * shape->cols + std::stoul(column);
  if ((is_named && text.substr(0, open) != name) || cell >= shape->cells() ||
      (comma != std::string::npos && std::stoul(column) >= shape->cols))
    throw UsageError(fmt::format("The output is {}, with {} of {}. It has no element {}.", name,
                                 counted(shape->rows, "row"), counted(shape->cols, "column"), text));
  return {name, cell};
}

/// The smallest that fails, or else a small one that takes more than one warp.
Trial trial_to_trace(const Answer& answer, const Build& build, const std::vector<Case>& cases) {
  std::optional<Trial> passed;
  for (const Case& test : cases) {
    if (passed && (test.size() > kLargestSmallCase || test.is_private || test.group == group::kSeries)) break;
    Trial trial = try_case(answer, build, test, Mode::kChecked, answer.course.limits.case_seconds);
    if (trial.verdict != Verdict::kPass) return trial;
    const auto rank = [](const Case& each) {
      const Shape& shape = each.output().shape();
      return std::tuple(each.group != group::kExtremes, each.size() > 32, shape.rows > 1 && shape.cols > 1);
    };
    if (!passed || rank(test) > rank(*passed->test)) passed = std::move(trial);
  }
  return passed.value_or(Trial());
}

Traced trace_exercise(const Course& course, const TraceArguments& arguments, emu::TraceRequest request) {
  if (!arguments.program_arguments.empty()) throw UsageError("trace takes one exercise. Only a program has arguments.");
  const Answer answer = load_answer(course, course.find(arguments.target), arguments.answer);
  const uint32_t seed = arguments.seed.value_or(fresh_seed());
  const std::vector<Case> cases = choose_cases(answer, arguments.only_case, seed);
  if (cases.empty())
    throw UsageError(shown(answer.source.file) + " is still the starter, so there is nothing to trace.");
  if (cases.front().is_enlarged()) throw UsageError("The cases at the limits are too large to trace.");
  const Build built = build_answer(answer, true, std::nullopt);
  if (const auto& failure = built.emulated.failure) return {.findings = failure->findings, .verdict = failure->verdict};
  const Trial trial = trial_to_trace(answer, built, cases);
  const Case& test = *trial.test;
  Traced traced{
      fmt::format("{} on {} (--seed {} --case {})", answer.exercise().name(), test.description, seed, test.name),
      answer.source,
      {},
      trial.findings,
      trial.verdict};
  const bool is_chosen = !arguments.block.empty() || !arguments.thread.empty() || arguments.launch != 0;
  if (!is_chosen) request.block.clear();
  if (trial.has_output() && !is_chosen) {
    const size_t wrong = std::ranges::find(trial.wrong, true) - trial.wrong.begin();
    const size_t cell =
        arguments.element.empty()
            ? wrong % trial.wrong.size()
            : parse_element(arguments.element, trial.evidence().test.output().name, trial.output.shape).index;
    traced.located = explain_element(answer, built, trial, cell, request);
  } else {
    traced.located = locate_trace(
        try_case(answer, built, test, Mode::kChecked, course.limits.case_seconds, {.trace = &request}).execution.trace,
        *built.workspace);
  }
  return traced;
}

Traced trace_program(const Course& course, const TraceArguments& arguments, emu::TraceRequest request) {
  if (!arguments.answer.is_students_own() || arguments.seed || !arguments.only_case.empty())
    throw UsageError("--solution, --tuned, --source, --seed and --case are for an exercise, and this is a program.");
  if (!arguments.element.empty())
    std::tie(request.element, request.block) =
        std::pair(parse_element(arguments.element, "", std::nullopt), std::vector<unsigned>());
  const Source source = load_source(arguments.target);
  const bool is_script = source.file.extension() == ".py";
  const Build built =
      is_script
          ? prepare_script({arguments.target}, std::nullopt)
          : build(
                {.sources = {source}, .own_headers_first = true, .optimised = false, .limits = compile_limits(course)});
  if (const auto& failure = built.emulated.failure) return {.findings = failure->findings, .verdict = failure->verdict};
  Command command{.words = arguments.program_arguments, .limits = run_limits(course, course.limits.program_seconds)};
  const fs::path file = ask_for_trace(request, built, command);
  const Execution execution = execute(built, Mode::kChecked, command);
  const Failure ending = judge_execution(execution).value_or(Failure{Verdict::kPass, execution.findings});
  Traced traced{shown(source.file), source, locate_trace(read_trace(file), *built.workspace), ending.findings,
                ending.verdict};
  if (is_script) use_terms_of(source, traced.findings);
  if (is_script && execution.process.code != 0 && traced.findings.empty()) note(printable(execution.process.output));
  if (!arguments.element.empty() && traced.located.story.empty()) {
    throw UsageError(
        traced.located.trace.is_cut
            ? "This run is too long to follow an element. Choose a thread, with --block and --thread."
            : fmt::format(
                  "No kernel was given a buffer that has {}. A buffer has the name of the pointer that cudaMalloc set.",
                  arguments.element));
  }
  return traced;
}

}  // namespace

int trace_command(const TraceArguments& arguments) {
  const Course course = load_course(course_folder());
  if (arguments.block.size() > 3 || arguments.thread.size() > 3)
    throw UsageError("A block or a thread has at most three coordinates, as in 4,2,0.");
  const emu::TraceRequest request{.most_steps = kMostTraceSteps,
                                  .launch = arguments.launch,
                                  .block = arguments.block.empty() ? std::vector{0U} : arguments.block,
                                  .thread = arguments.thread};
  const fs::path target = arguments.target;
  const bool is_program =
      target.extension() == ".py" || (target.extension() == ".cu" && target.filename() != "student_func.cu");
  const Traced traced = (is_program ? trace_program : trace_exercise)(course, arguments, request);
  const Style style = style_for(STDOUT_FILENO);
  const LocatedTrace& located = traced.located;
  const std::string lines = trace_text(located, !located.story.empty(), style);
  if (lines.empty() && located.story.empty()) {
    print(findings_text(traced.findings, style, 3));
    if (traced.verdict != Verdict::kPass && located.trace.launches.empty()) return exit_status_of(traced.verdict);
    std::string launches;
    for (size_t i = 0; i < std::min<size_t>(located.trace.launches.size(), 5); ++i)
      launches += "\n  " + located.trace.launches[i].call;
    throw UsageError(launches.empty() ? "No kernel was launched, so there is nothing to trace."
                                      : "No launch has that block and thread. The first launches were:" + launches);
  }
  std::vector<StoryLine> sentences;  // The lines are above already.
  std::ranges::copy_if(located.story, std::back_inserter(sentences), [&](const StoryLine& line) {
    return lines.empty() || (line.location.file.empty() && line.text.ends_with('.'));
  });
  const std::string story = sentences.empty() ? "" : "\n" + story_text(sentences, style);
  const std::string findings = traced.findings.empty() ? "" : "\n" + findings_text(traced.findings, style, 3);
  print(style.paint(traced.title, Ink::kBold) + "\n" + lines +
        (located.trace.is_cut ? style.paragraph(length_text(located.trace), 2) : "") + story + findings);
  const fs::path page =
      fs::path(arguments.folder) /
      (is_program ? target.stem().string() + ".html" : course.find(arguments.target).exercise->name() + ".html");
  const Html body = player_html(located, shown(traced.source.file), traced.source.text) + story_html(located.story) +
                    findings_html(traced.findings, "", "", "");
  save_report(page, scripted_page("Trace", traced.title, section({shown(traced.source.file)}, body)));
  print(printable("\nStep through it: " + shown(page)) + "\n");
  return kAllPassed;
}

}  // namespace lab
