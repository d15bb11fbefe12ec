// Telling an answer by its entry point, and choosing among one student's files.
#include <random>

#include "grader/teaching/submissions/definitions.h"
#include "tests/grader/teaching/submissions/handed_in.h"

namespace lab {
namespace {

TEST(Definitions, AreFoundHoweverTheyAreWritten) {
  for (const char* text :
       {"void f(int n) {}", "void\nf\n(int n)\n// why\n{", "extern \"C\" __host__ void f(int (*g)(int)) noexcept {}",
        "Camera* f() {}", "auto f(int n) -> void {}", "void f(int n /* ; */) try {", "void f(int n {",
        "int n = 1'000; void f() {}", "char c = '\"'; void f() {}", "#if 0\n#else\nvoid f() {}\n#endif",
        "#if 0\n#if 1\n#endif\n#endif\nvoid f() {}", "#error don't\nvoid f() {}", "void f();\nvoid f() {}",
        "void g() { h(1; }\nvoid f() {}", "\xC2\xA0void f() {}", "#define URL \"/*\"\nvoid f() {}"}) {
    EXPECT_TRUE(defined_functions(text).contains("f")) << text;
  }
}

TEST(Definitions, AreNotMentionsDeclarationsOrCalls) {
  for (const char* text :
       {"// void f() {}", "/* void f() {} */", "/* void f() {}", "// a \\\nvoid f() {}", "void f(int n);",
        "void g() { f(1); }", "void g() { if (f(1)) {} }", "int g() { return f([] { }); }",
        "void f2() {} void a_f() {}", "auto s = \"void f() {}\";", "auto s = R\"x(\n)\"\nvoid f() {})x\";",
        "#if 0\nvoid f() {}\n#endif", "#if 0\n#ifdef A\n#else\nvoid f() {}\n#endif\n#endif",
        "#define M \\\n void f() {}", "#include \"f.cu\"", "I wrote f(n) with a loop {like this}"}) {
    EXPECT_FALSE(defined_functions(text).contains("f")) << text;
  }
}

TEST(Definitions, SurviveAnyTextBeforeThem) {
  const std::vector<std::string> pieces = {"R\"", "(",  ")", "\"", "'", "\\", "/",
                                           "#",   "if", "0", " ",  "{", "x",  "\xFF"};
  std::mt19937 random(7);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (size_t i = random() % 12; i > 0; --i) text += pieces[random() % pieces.size()];
    EXPECT_FALSE(defined_functions(text).contains("f")) << text;
    if (contains(text, "R\"") || contains(text, "#")) continue;
    EXPECT_TRUE(defined_functions(text + " \n;\nvoid f() {}").contains("f")) << text;
  }
}

using Choosing = HandedIn;

TEST_F(Choosing, EveryStarterAndSolutionIsKnownByItsTextAlone) {
  const TestCourse course;
  wanted_.clear();
  for (const std::string& name : exercise_names()) {
    const Exercise& exercise = *course.course().find(name).exercise;
    wanted_.push_back({name, exercise.folder, exercise.entry_point, {contents_of(starter_file(exercise))}});
    write("solved/" + std::to_string(wanted_.size()) + "x", course.solution(name));
    write("started/" + std::to_string(wanted_.size()) + "x", wanted_.back().starters[0]);
  }
  const Intake intake = take(source());
  for (const WantedAnswer& each : wanted_) {
    EXPECT_EQ(contents_of(intake.students.at(0).answers.at(each.exercise).file), course.solution(each.exercise));
    EXPECT_FALSE(intake.students.at(0).answers.at(each.exercise).is_starter);
    EXPECT_TRUE(intake.students.at(1).answers.at(each.exercise).is_starter);
  }
}

TEST_F(Choosing, NamesEncodingsAndLineEndsDoNotMatter) {
  std::string little = "\xFF\xFE";
  std::string big;
  for (const char c : answer("mine")) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  write("a/Student_Func.CU", "\xEF\xBB\xBF" + replaced(answer("mine"), "\n", "\r\n"));
  write("b/work.cu.txt", little);
  write("c/answer", big);
  write("d/caf\xE9.cpp", "// caf\xE9\r" + answer("mine"));
  const Intake intake = take(source());
  EXPECT_EQ(outline(intake), "a=mine, b=mine, c=mine, d=mine");
  for (size_t i = 0; i < 3; ++i) EXPECT_EQ(contents_of(intake.students[i].answers.at("fft").file), answer("mine"));
  EXPECT_EQ(intake.students[3].answers.at("fft").origin, "café.cpp");
}

TEST_F(Choosing, ACloneGivesOnlyWhatTheStudentWrote) {
  for (const std::string pupil : {"a/", "b/repo/"}) {
    write(pupil + "problem_sets/18_fft/student_func.cu", answer(pupil == "a/" ? "mine" : "todo") + "// soon\n");
    write(pupil + "problem_sets/19_fft2d/student_func.cu", answer("pasted") + answer("theirs", "fft2d"));
    for (const char* other : {"solutions/18_fft/student_func.cu", "solutions/18_fft/tuned.cu", "build/student_func.cu",
                              ".git/objects/x", "rubrics/18_fft/cufft.cu", "lessons/18_fft/example.cu"}) {
      write(pupil + other, answer("ours"));
    }
    write(pupil + "solutions/18_fft/example.cu", "int main() {}");
    write(pupil + "CMakeLists.txt", "project(x)");
  }
  const Intake intake = take(source());
  EXPECT_EQ(outline(intake), "a=mine, b=starter");
  EXPECT_EQ(joined(intake.students[0].notes, ""), "");
  EXPECT_TRUE(says(joined(intake.students[1].notes, ""), "not what is in solutions/"));
  EXPECT_EQ(intake.students[1].answers.at("fft2d").origin, "repo/problem_sets/19_fft2d/student_func.cu");
  EXPECT_EQ(std::distance(fs::directory_iterator(output() / "a"), {}), 2);
}

TEST_F(Choosing, AFileOfItsOwnBeatsAPastedCopyAndTheStarter) {
  write("a/one.cu", answer("mine"));
  write("a/student_func.cu", answer("pasted") + answer("theirs", "fft2d"));
  write("b/all.cu", answer("mine") + answer("theirs", "fft2d"));
  write("b/student_func.cu", answer("todo"));
  write("c/solutions/fft.cu", answer("mine"));
  write("c/solutions/fft.cu~", answer("old"));
  write("c/report.md", answer("quoted"));
  const Intake intake = take(source());
  EXPECT_EQ(outline(intake), "a=mine, b=mine, c=mine");
  EXPECT_EQ(intake.students[1].answers.at("fft2d").origin, "all.cu");
}

TEST_F(Choosing, RivalsAreNamedAndLeftToAPerson) {
  write("a/first.cu", answer("one"));
  write("a/second.cu", answer("two"));
  write("b/first.cu", answer("same"));
  write("b/second.cu", "// a copy\n" + answer("same"));
  write("c/work.cu", answer("old"));
  write("c/work (10).cu", answer("new"));
  write("c/work (9).cu", answer("older"));
  write("d/onlinetext.html", "<pre>" + answer("typed"));
  const Intake intake = take(source());
  EXPECT_EQ(outline(intake), "a=withheld, b=same, c=new, d=withheld");
  EXPECT_EQ(intake.students[0].withheld.at("fft"),
            "first.cu and second.cu differ, and each defines your_fft. Keep one.");
  EXPECT_EQ(intake.students[2].notes.at(0), "For fft, work (10).cu was taken, and not work (9).cu and work.cu.");
}

TEST_F(Choosing, ExercisesThatAreNotGradedRaiseNoAlarm) {
  wanted_[1].is_graded = false;
  write("a/fft.cu", answer("mine"));
  write("a/first.cu", answer("one", "fft2d"));
  write("a/second.cu", answer("two", "fft2d"));
  const Student student = take_in_one(source() / "a", "pupil", wanted_, output());
  EXPECT_EQ(student.answers.size(), 1U);
  EXPECT_TRUE(student.withheld.empty() && student.notes.empty());
}

}  // namespace
}  // namespace lab
