// Whose files are whose, and what is never read.
#include <sys/stat.h>

#include <cstdlib>
#include <set>

#include "grader/support/installation.h"
#include "tests/grader/teaching/submissions/handed_in.h"

namespace lab {
namespace {

using Folders = HandedIn;

TEST_F(Folders, CanvasNamesGiveIdsLatenessAndTheLatestUpload) {
  write("submissions/pupila_11_900_student_func.cu", answer("old"));
  write("submissions/pupila_LATE_11_1000_student_func-1.cu", answer("new"));
  write("submissions/pupila_12_901_hw_1_2_final.cu", answer("namesake"));
  write("submissions/pupil_b_13_99_work-2.cu", answer("old"));
  write("submissions/pupil_b_13_100_work.cu", answer("new"));
  write("submissions/late_14_text.html", "<p>Sorry</p>");
  write("submissions/LATE_anon_x7Kq2_902_a.cu", answer("hidden"));
  write("submissions/rubric.txt", "");
  write("__MACOSX/submissions/._x", "");
  const Intake intake = take(source());
  EXPECT_EQ(intake.layout, DownloadLayout::kCanvas);
  EXPECT_EQ(outline(intake), "anon=hidden late, late=none, pupil_b=new, pupila (11)=new late, pupila (12)=namesake");
  EXPECT_EQ(intake.students[4].answers.at("fft").origin, "hw_1_2_final.cu");
  EXPECT_EQ(intake.students[3].key, "pupila-11");
  EXPECT_EQ(intake.notes, std::vector<std::string>{"rubric.txt belongs to no student."});
}

TEST_F(Folders, MoodleNamesAreReadWithFoldersOrWithout) {
  write("Student Ünï_21_assignsubmission_file_/a.cu", answer("one"));
  write("Student Ünï_21_assignsubmission_onlinetext_/onlinetext.html", "<p>Hello</p>");
  write("Student Ünï_22_assignsubmission_file/deep/a.cu", answer("two"));
  write(". Pupil_23_assignsubmission_file_my_work.cu", answer("three"));
  const Intake intake = take(source());
  EXPECT_EQ(intake.layout, DownloadLayout::kMoodle);
  EXPECT_EQ(outline(intake), ". Pupil=three, Student Ünï (21)=one, Student Ünï (22)=two");
  EXPECT_EQ(intake.students[0].answers.at("fft").origin, "my_work.cu");
  EXPECT_EQ(intake.students[0].id, "23");
}

TEST_F(Folders, AWrapperIsToldFromAClassOfOne) {
  write("one/pupil/student_func.cu", answer("mine"));
  write("clone/pupil/repo/problem_sets/18_fft/student_func.cu", answer("mine"));
  write("parts/pupil/18_fft/a.cu", answer("mine"));
  write("parts/pupil/19_fft2d/a.cu", answer("mine", "fft2d"));
  for (const char* name : {"one", "clone", "parts"}) EXPECT_EQ(outline(take(source() / name)), "pupil=mine") << name;

  write("wrapped/term/week/pupil_2031_04_a/a.cu", answer("one"));
  write("wrapped/term/week/b/a.cu", answer("two"));
  write("wrapped/term/week/starter.cu", answer("todo"));
  EXPECT_EQ(outline(take(source() / "wrapped")), "b=two, pupil_2031_04_a=one");
}

TEST_F(Folders, KeysAreSafeAndDistinct) {
  for (const char* name : {"=2+5", "-rf", "a b", "a-b", "a  b", "学生", "生徒", "$(x)\n\x1B[31m"}) {
    write(std::string(name) + "/a.cu", answer("mine"));
  }
  std::set<std::string> keys;
  for (const Student& student : take(source()).students) {
    keys.insert(student.key);
    EXPECT_EQ(shell_word(student.key), student.key);
    EXPECT_NE(student.key.at(0), '-');
    EXPECT_EQ(student.name.find_first_of("\n\x1B"), std::string::npos);
  }
  EXPECT_EQ(keys.size(), 8U);
}

TEST_F(Folders, LinksAreNeverFollowedButTheStudentKeepsARow) {
  const fs::path secret = scratch_.path() / "private/a.cu";
  write_file(secret, answer("secret"));
  for (const char* name : {"empty", "folder", "hard", "pipe", "soft"}) fs::create_directories(source() / name);
  fs::create_directory_symlink(secret.parent_path(), source() / "folder/work");
  fs::create_hard_link(secret, source() / "hard/a.cu");
  ASSERT_EQ(mkfifo((source() / "pipe/a.cu").c_str(), 0600), 0);
  fs::create_symlink(secret, source() / "soft/a.cu");
  fs::create_directory_symlink(secret.parent_path(), source() / "top");
  write("includes/a.cu", "#include \"" + secret.string() + "\"\n");
  write("mixed/a.cu", answer("mine"));
  fs::create_symlink(secret, source() / "mixed/b.cu");
  const Intake intake = take(source());
  EXPECT_EQ(outline(intake),
            "empty=none, folder=withheld, hard=withheld, includes=none, mixed=mine, pipe=withheld, soft=withheld, "
            "top=withheld");
  EXPECT_EQ(intake.students[3].notes.at(0), "No exercise's entry point is defined in a.cu.");
  EXPECT_EQ(intake.students[6].withheld.at("fft"), "a.cu is a link, and links are never followed.");
}

TEST_F(Folders, LimitsWithholdOnlyThatStudentsMark) {
  limits_.source_bytes = 100;
  limits_.answer_bytes = 120;
  limits_.folder_depth = 2;
  limits_.student.entries = 6;
  write("deep/1/2/3/a.cu", answer("mine"));
  write("double/a.cu", answer("mine") + answer("mine", "fft2d"));
  write("fine/1/2/a.cu", answer("mine"));
  write("large/a.cu", answer("mine") + std::string(100, ' '));
  for (int i = 0; i < 6; ++i) write("many/" + std::to_string(i), "");
  const Intake intake = take(source());
  EXPECT_EQ(outline(intake), "deep=withheld, double=withheld, fine=mine, large=withheld, many=withheld");
  EXPECT_EQ(intake.students[3].withheld.at("fft"), "a.cu is larger than the limit of 100 bytes.");
}

TEST_F(Folders, AnOutputFolderInsideIsNoStudent) {
  write("a/a.cu", answer("one"));
  write("b/a.cu", answer("two"));
  take_in(source(), wanted_, source() / "results/answers");
  EXPECT_EQ(outline(take_in(source(), wanted_, source() / "results/answers")), "a=one, b=two");
}

TEST_F(Folders, WhatIsNoClassIsRefused) {
  write("loose/a.cu", answer("mine"));
  write("clone/problem_sets/18_fft/student_func.cu", answer("mine"));
  for (const char* name : {"loose", "clone"}) {
    EXPECT_TRUE(says(usage_error_of([&] { (void)take(source() / name); }), "holds no students"));
  }
  EXPECT_TRUE(says(usage_error_of([&] { (void)take(source() / "gone"); }), "No such file"));
}

/// The tests of archives are built only with libarchive. CI sets the variable, so that there they are never left out.
TEST(Unpacker, IsBuilt) {
  const bool is_built = fs::exists(installation().libraries / "unpack");
  if (!is_built && std::getenv("LAB_SKIP_NOTHING") == nullptr) GTEST_SKIP() << "This build has no libarchive.";
  EXPECT_TRUE(is_built);
}

TEST_F(Folders, WithoutTheUnpackerFoldersStillWork) {
  limits_.unpacker = scratch_.path() / "missing";
  write("a/a.cu", answer("mine"));
  const fs::path zip = write("b/work.zip", "PK\3\4");
  const Intake intake = take(source());
  EXPECT_EQ(outline(intake), "a=mine, b=withheld");
  EXPECT_TRUE(says(intake.students[1].withheld.at("fft"), "does not start"));
  EXPECT_TRUE(says(usage_error_of([&] { (void)take(zip); }), "does not start"));
}

}  // namespace
}  // namespace lab
