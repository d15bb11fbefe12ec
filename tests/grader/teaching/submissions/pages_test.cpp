// What the pages say, and that users' text stays text.
#include "grader/output/html/html.h"
#include "grader/support/process/process.h"
#include "grader/support/process/toolchain.h"
#include "grader/teaching/class/class_page.h"
#include "grader/teaching/class/feedback_page.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

/// Without tags, and with one space between words.
std::string words_in(std::string_view html) {
  std::string text;
  bool in_tag = false;
  for (const char c : html.substr(html.find("<body>"))) {
    in_tag |= c == '<';
    const bool is_gap = in_tag || c == ' ' || c == '\n';
    if (!is_gap || !text.ends_with(' ')) text += is_gap ? ' ' : c;
    in_tag &= c != '>';
  }
  return text;
}

ExerciseFeedback graded(const std::string& text) {
  const ExerciseResult result{
      .name = text,
      .source = "a.cu",
      .verdict = Verdict::kWrong,
      .max_score = 10,
      .context = text,
      .findings = {{text, text, text, Severity::kError, {"a.cu", 1, text}, {text, 1, text}}},
      .smallest_failure = FailingCase{text, text, CellView{.tables = {{text, {{text}}}}, .wrong = {{true}}}, text},
      .printed = text,
      .cases = {{text, text, Verdict::kWrong}},
      .efficiency = {{text, text}}};
  return {text, text, 0, 10, result, text, text, true, text, text, text, {{text, text}}};
}

TEST(Pages, UsersTextIsNeverMarkup) {
  const std::string text = "\"'><img src=x>{}\x1B[31mé";
  const ClassStudent student{text, text, true, {{{}, Verdict::kWrong, text, text, text}}, {text}};
  for (const std::string& html :
       {feedback_page({text, {text}, {graded(text), {.name = text, .reason = text}}}),
        class_page({text, {{text, 10}}, {student}, {{text, text, {text}}}, {text}, {text}, {{text, text}}})}) {
    EXPECT_TRUE(says(html, "&#34;&#39;&#62;&#60;img src=x&#62;{}é"));
    EXPECT_EQ(html, printable(html));
    for (const char* part : {"<img", "\"'", "<script", "://", "url("}) EXPECT_FALSE(contains(html, part)) << part;
  }
  EXPECT_EQ(address_of("//host/a b:c#.html").str(), "%2F/host/a%20b%3Ac%23.html");
  EXPECT_THROW(markup("{}{}", {"one"}), LabError);
}

TEST(SlowPages, InABrowserTheyFitAPhoneAndShowTextAsText) {
  const fs::path browser = find_program("chromium");
  if (browser.empty()) GTEST_SKIP() << "There is no chromium.";
  const std::string text = "<b>" + std::string(150, 'W');
  const ClassStudent student{text, "a.html", true, {{{}, Verdict::kWrong, "shifted", text, text}}, {text}};
  ExerciseFeedback exercise = graded(text);
  exercise.result->efficiency.clear();
  const ScratchFolder scratch;
  write_file(scratch.path() / "probe.html",
             markup(R"js(<!DOCTYPE html><meta charset="utf-8">
<iframe width="360" srcdoc="{}"></iframe><iframe width="360" srcdoc="{}"></iframe>
<script>onload = () => document.body.textContent = [0, 1].map(i => frames[i].document).map(page =>
  [page.documentElement.scrollWidth <= 360, page.querySelectorAll('b').length, page.querySelector('h1').textContent.slice(0, 4)]
  ).join(' ')</script>)js",
                    {feedback_page({text, {text}, {exercise, exercise}}), class_page({text, {{"a", 10}}, {student}})})
                 .str());
  const ProcessResult result =
      run_process({.words = {browser, "--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom",
                             "--user-data-dir=" + (scratch.path() / "profile").string(), scratch.path() / "probe.html"},
                   .limits = {.wall_seconds = 120}});
  EXPECT_TRUE(says(result.output, "true,0,&lt;b&gt;W true,0,&lt;b&gt;W"));
}

TEST(Pages, AFindingFollowsItsLineAndFarLinesAreFolded) {
  std::string source;
  for (int line = 1; line <= 2000; ++line) source += "line" + std::to_string(line) + "\n";
  const ExerciseResult result{.source = "a.cu",
                              .verdict = Verdict::kFault,
                              .findings = {{"race", "Why.", "Try.", Severity::kError, {"a.cu", 20}, {"a.cu", 22}},
                                           {"stray", "Beyond.", "", Severity::kError, {"a.cu", 2001, "gone"}}}};
  const std::string text = words_in(feedback_page({.exercises = {{.mark = 0, .result = result, .source = source}}}));
  EXPECT_TRUE(says(text, "line20 race start here Why. Try. line21"));
  EXPECT_TRUE(says(text, "stray a.cu:2001 gone Beyond. Lines 1 to 15 line1 "));
  EXPECT_TRUE(says(text, "line26 Lines 27 to 2000 line27"));
  EXPECT_TRUE(says(text, "line1026 974 lines left out"));
}

TEST(Pages, FeedbackItemisesMarksAndNeverShowsNoMarkAsZero) {
  const ExerciseResult result{.verdict = Verdict::kPass,
                              .score = 8,
                              .max_score = 10,
                              .cases = {{"one"}, {"two"}},
                              .efficiency = {{"Idle lanes", "%", 50, 20, 0, 2}, {"Sectors", "", 4, 8, 2, 2}}};
  const std::string text =
      words_in(feedback_page({.exercises = {{.name = "a",
                                             .mark = 5,
                                             .max_mark = 10,
                                             .result = result,
                                             .override_reason = "Agreed.",
                                             .is_late = true,
                                             .replay = "lab grade a"},
                                            {.name = "b", .max_mark = 10, .reason = "A node was lost."}}}));
  for (const char* part :
       {"Marks so far 5 / 10", "a pass late overridden 5 / 10", "Agreed. The grader gave 8,",
        "Passed 2 of the 2 cases run. 6 / 6", "Idle lanes 50.0%, and the limit is 20%. 0 / 2", "Replay it lab grade a",
        "b not graded no mark No mark yet, which is not a zero. A node was lost."}) {
    EXPECT_TRUE(says(text, part));
  }
}

TEST(Pages, FeedbackTellsAMissingAnswerFromOneThatWasMarkedByHand) {
  const std::string text =
      words_in(feedback_page({.exercises = {{.name = "a", .mark = 0, .max_mark = 10},
                                            {.name = "b", .mark = 7, .max_mark = 10, .override_reason = "Agreed."}}}));
  EXPECT_TRUE(says(text, "a no answer 0 / 10"));
  EXPECT_TRUE(says(text, "b not graded overridden 7 / 10"));
}

TEST(Pages, TheClassPageCountsMarksAndMistakes) {
  ClassSummary summary{.exercises = {{"a", 10}}};
  for (const ClassMark& mark : std::vector<ClassMark>{{10, Verdict::kPass},
                                                      {9.9, Verdict::kPass, "idle", "Idle."},
                                                      {0, Verdict::kWrong, "shifted", "By one."},
                                                      {3, Verdict::kWrong, "shifted", "By two."},
                                                      {{}, Verdict::kError, "error", "Ours.", "The disk was full."}}) {
    summary.students.push_back({.name = "pupil" + std::to_string(summary.students.size()), .marks = {mark}});
  }
  const std::string text = words_in(class_page(summary));
  for (const char* part : {"Students 5 Median 6.45 / 10 Mean 5.73 / 10 Lacking a mark 1", "pupil4 a The disk was full.",
                           "0% 1 10% 0 20% 0 30% 1 40% 0 50% 0 60% 0 70% 0 80% 0 90% 1 100% 1", "2 of 5 passed",
                           "shifted pupil2: By one. 2 idle pupil1: Idle. 1 Every student"}) {
    EXPECT_TRUE(says(text, part));
  }
  EXPECT_FALSE(contains(words_in(class_page({.exercises = {{"a", 0}}})), "nan"));
}

}  // namespace
}  // namespace lab
