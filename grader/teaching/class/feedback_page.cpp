#include "grader/teaching/class/feedback_page.h"

#include <fmt/format.h>

#include "grader/output/html/listing.h"
#include "grader/output/html/parts.h"
#include "grader/output/html/result_html.h"
#include "grader/output/style.h"
#include "grader/support/text.h"

namespace lab {
namespace {

Html badges_of(const ExerciseFeedback& exercise) {
  const bool is_missing = exercise.mark && !exercise.override_reason;  // Only then does no result earn a mark.
  Html badges = exercise.result
                    ? badge(name_of(exercise.result->verdict), tone_of(exercise.result->verdict))
                    : badge(is_missing ? "no answer" : "not graded", exercise.mark ? Tone::kPlain : Tone::kWarn);
  if (exercise.is_late) badges += badge("late", Tone::kWarn);
  if (exercise.override_reason) badges += badge("overridden", Tone::kPlain);
  return badges;
}

Html notices_of(const ExerciseFeedback& exercise) {
  const std::optional<ExerciseResult>& result = exercise.result;
  if (exercise.override_reason) {
    const bool had_mark = result && is_marked(result->verdict);
    return notice("Your instructor set this mark.", *exercise.override_reason, Tone::kPlain) +
           paragraph(had_mark ? fmt::format("The grader gave {}, as follows.", marks_text(result->score)) : "");
  }
  if (!exercise.mark) return notice("No mark yet, which is not a zero.", exercise.reason, Tone::kWarn);
  if (exercise.reason.empty() && result && result->verdict == Verdict::kTodo) {
    return paragraph("This is the starter, with nothing changed but comments.");
  }
  return paragraph(exercise.reason);
}

Html exercise_html(const ExerciseFeedback& exercise) {
  const ExerciseResult result = exercise.result.value_or(ExerciseResult{});
  Html body = notices_of(exercise) + marks_html(result);
  if (!result.findings.empty()) {
    body += markup("<h3>What the grader found{}</h3>\n", {result.context.empty() ? "" : ", on " + result.context});
  }
  if (result.verdict != Verdict::kTodo) {
    body += findings_html(result.findings, result.source, exercise.origin, exercise.source);
  }
  body += failure_html(result);
  const std::string replay =
      exercise.replay.empty() && result.smallest_failure ? result.smallest_failure->replay : exercise.replay;
  if (!replay.empty()) body += markup("<h3>Replay it</h3>\n<pre class=\"command\">{}</pre>\n", {replay});
  body += folded("How it was graded", record_list(exercise.record));
  return section({.title = exercise.name,
                  .badges = badges_of(exercise),
                  .aside = mark_html(exercise.mark, exercise.max_mark),
                  .id = exercise.name},
                 markup("<p class=\"subtitle\">{}</p>\n", {exercise.title}) + body);
}

Html headline(const StudentFeedback& feedback) {
  double total = 0;
  double max_total = 0;
  size_t passed = 0;
  size_t unmarked = 0;
  for (const ExerciseFeedback& each : feedback.exercises) {
    total += each.mark.value_or(0);
    max_total += each.mark ? each.max_mark : 0;
    passed += each.result && each.result->verdict == Verdict::kPass ? 1 : 0;
    unmarked += each.mark ? 0 : 1;
  }
  const size_t count = feedback.exercises.size();
  std::vector<std::pair<Html, Html>> figures = {
      {unmarked == 0 ? "Marks" : "Marks so far",
       mark_html(unmarked < count ? std::optional(total) : std::nullopt, max_total)},
      {"Exercises passed", mark_html(passed, count)}};
  if (unmarked > 0) figures.emplace_back("Still without a mark", grouped(unmarked));
  return tiles(figures);
}

}  // namespace

std::string feedback_page(const StudentFeedback& feedback) {
  std::vector<std::vector<Html>> contents;
  Html exercises;
  for (const ExerciseFeedback& each : feedback.exercises) {
    contents.push_back({markup("<a href=\"#{}\">{}</a>", {each.name, each.name}), badges_of(each),
                        mark_html(each.mark, each.max_mark) + bar(each.mark.value_or(0) / each.max_mark)});
    exercises += exercise_html(each);
  }
  if (contents.size() == 1) contents.clear();
  return page("Feedback", feedback.student,
              headline(feedback) +
                  section({"Your marks"}, table("Your marks", {{"Exercise"}, {"Result"}, {"Marks", true}}, contents)) +
                  section({"About your files"}, bullets(feedback.notes)) + exercises);
}

}  // namespace lab
