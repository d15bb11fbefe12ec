// Working out, from a wrong output, how the answer walked the rows and what it did to each byte.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "grader/support/text.h"
#include "rubrics/05_invert/layout.h"

namespace lab::invert {
namespace {

constexpr int kUnwritten = -1;

/// On fewer, a pattern might fit by chance.
constexpr size_t kFewestBytes = 12;

/// One byte of the input, and where it is in its row.
struct Byte {
  int value;
  size_t place;
  size_t channel;
  const Shape& picture;
};

struct Treatment {
  int (*result)(const Byte&);
  const char* kind;
  const char* message;
  const char* advice;
};

/// The right one comes first.
constexpr auto kTreatments = std::to_array<Treatment>({
    {[](const Byte& b) { return inverted(b.value, b.channel); }, "", "", ""},
    {[](const Byte& b) { return b.value; }, "input-copied", "The output is a copy of the input.",
     "Every channel but alpha becomes 255 - v."},
    {[](const Byte& b) { return 255 - b.value; }, "alpha-changed", "The colours are right, but alpha is inverted too.",
     "That makes an opaque picture invisible. The fourth channel is copied as it is."},
    {[](const Byte& b) { return b.channel == kAlpha ? 255 : 255 - b.value; }, "alpha-changed",
     "The colours are right, but alpha is 255 everywhere.", "Copy it from the input."},
    {[](const Byte& b) { return b.channel == kAlpha ? kUnwritten : 255 - b.value; }, "alpha-changed",
     "The colours are right, but alpha was never written.",
     "d_out is another picture than d_in, so copy alpha across."},
    {[](const Byte& b) { return b.channel + 1 == b.picture.channels ? b.value : 255 - b.value; }, "false-alpha",
     "The last channel of each pixel was copied, as if it were alpha.", "Only a picture of 4 channels has alpha."},
    {[](const Byte& b) { return inverted(b.value, b.place % 4); }, "false-alpha",
     "Every fourth byte was copied, as if it were alpha.", "Only a picture of 4 channels has alpha."},
    {[](const Byte& b) { return b.channel == 0 ? 255 - b.value : kUnwritten; }, "channels-missing",
     "Only the first channel of each pixel was written.",
     "A pixel is `channels` bytes in a row, and each needs a value."},
    {[](const Byte& b) { return b.place < b.picture.cols ? inverted(b.value, b.channel) : kUnwritten; },
     "pixels-as-bytes", "Only the first numCols bytes of each row were written.",
     "numCols counts pixels. A row has numCols * channels bytes, and a pixel starts at col * channels."},
    {[](const Byte& b) { return b.channel == kAlpha ? b.value : (256 - b.value) % 256; }, "wrong-formula",
     "Each value became 256 - v, or -v, so black stayed black.", "The negative of v is 255 - v."},
});

int byte_of(const Array& array, size_t index) { return std::to_integer<int>(array.bytes[index]); }

/// What one look at every byte of the output finds.
struct Survey {
  int poison = 0;
  size_t written = 0;
};

Survey survey(const Array& output) {
  const std::byte poison = poisoned(Scalar::kU8, {1, 1}).bytes[0];
  return {std::to_integer<int>(poison), output.size() - std::count(output.bytes.begin(), output.bytes.end(), poison)};
}

/// Whether walking the rows as `layout` says, and treating each byte so, gives the whole output.
bool explains(const Evidence& evidence, const Survey& found, const Layout& layout, const Treatment& treatment) {
  size_t written = 0;
  for (size_t row = 0; row < layout.picture.rows; ++row) {
    for (size_t place = 0; place < layout.width(); ++place) {
      const int value = byte_of(evidence.test.array(0), layout.in.at(row, place));
      const int result = treatment.result({value, place, place % layout.picture.channels, layout.picture});
      const int held = byte_of(evidence.output, layout.out.at(row, place));
      if (held != (result == kUnwritten ? found.poison : result)) return false;
      written += held == found.poison ? 0 : 1;
    }
  }
  return written == found.written;
}

Finding wrong_step(const Layout& given, const Layout& taken) {
  std::vector<std::string> parts;
  if (taken.in.step != given.in.step)
    parts.push_back(fmt::format("read {} bytes apart, though inStep is {}", taken.in.step, given.in.step));
  if (taken.out.step != given.out.step)
    parts.push_back(fmt::format("written {} bytes apart, though outStep is {}", taken.out.step, given.out.step));
  const size_t wrong = taken.in.step != given.in.step ? taken.in.step : taken.out.step;
  return {"wrong-step", fmt::format("Rows were {}.", joined(parts, ", and ")),
          wrong == given.width()
              ? "That is numCols * channels, which leaves out the padding. A row starts at row * step."
              : "A step need not be a whole number of pixels. Add row * step to a pointer to bytes, and only then "
                "count pixels."};
}

std::optional<Finding> known_mistake(const Evidence& evidence, const Survey& found, const Layout& given) {
  if (given.picture.values() < kFewestBytes) return std::nullopt;
  const auto steps = [&](const Rows& rows) {
    return std::array{rows.step, given.width(), rows.step - rows.step % given.picture.channels};
  };
  for (const size_t in_step : steps(given.in)) {
    for (const size_t out_step : steps(given.out)) {
      const Layout taken{given.picture, {given.in.first, in_step}, {given.out.first, out_step}};
      for (const Treatment& treatment : kTreatments) {
        if (!explains(evidence, found, taken, treatment)) continue;
        if (in_step != given.in.step || out_step != given.out.step) return wrong_step(given, taken);
        return Finding{treatment.kind, treatment.message, treatment.advice};
      }
    }
  }
  return std::nullopt;
}

/// The wrong bytes among the picture's own.
struct Damage {
  size_t bytes = 0;
  size_t unwritten = 0;
  size_t first_row = 0;
  size_t first_place = 0;
  size_t rows_reached = 0;  ///< These two enclose all that was written.
  size_t width_reached = 0;
};

Damage damage_of(const Evidence& evidence, const Survey& found, const Layout& layout) {
  Damage damage;
  for (size_t row = 0; row < layout.picture.rows; ++row) {
    for (size_t place = 0; place < layout.width(); ++place) {
      const size_t index = layout.out.at(row, place);
      const bool is_blank = byte_of(evidence.output, index) == found.poison;
      if (!is_blank) {
        damage.rows_reached = row + 1;
        damage.width_reached = std::max(damage.width_reached, place + 1);
      }
      if (!evidence.wrong[index]) continue;
      if (damage.bytes++ == 0) {
        damage.first_row = row;
        damage.first_place = place;
      }
      damage.unwritten += is_blank ? 1 : 0;
    }
  }
  return damage;
}

Finding missing(const Damage& damage, const Layout& layout) {
  const Shape& picture = layout.picture;
  if (damage.first_row < damage.rows_reached && damage.first_place < damage.width_reached) {
    return {"partly-written",
            fmt::format("Never written: {} of the picture's {}. They lie among right ones, and the first is channel {} "
                        "at row {}, column {}.",
                        grouped(damage.bytes), counted(picture.values(), "byte"), damage.first_place % picture.channels,
                        damage.first_row, damage.first_place / picture.channels),
            "Work out which thread should get that byte. Do two threads get the same one, and none this one?"};
  }
  return {"edge-missing",
          fmt::format("What was written is right, but stops after {} of {}, and after {} of the {} in a row.",
                      damage.rows_reached, counted(picture.rows, "row"), grouped(damage.width_reached),
                      counted(layout.width(), "byte")),
          "Dividing integers rounds down: does the grid reach the end, and does the guard? Do both count pixels, or "
          "both bytes?"};
}

}  // namespace

std::optional<Finding> diagnose_rows(const Evidence& evidence) {
  const Survey found = survey(evidence.output);
  if (found.written == 0) return std::nullopt;
  const Layout layout = layout_of(evidence.test);
  if (auto finding = known_mistake(evidence, found, layout)) return finding;

  const Damage damage = damage_of(evidence, found, layout);
  const size_t outside = std::count(evidence.wrong.begin(), evidence.wrong.end(), true) - damage.bytes;
  if (outside > 0) {
    return Finding{"padding-written",
                   fmt::format("{}{} outside the picture changed.",
                               damage.bytes == 0 ? "The pixels are right, but " : "", counted(outside, "byte")),
                   "A row starts at row * outStep, and ends numCols * channels bytes later. What follows may be "
                   "another part of a larger picture."};
  }
  if (damage.unwritten == damage.bytes) return missing(damage, layout);

  const size_t index = layout.out.at(damage.first_row, damage.first_place);
  return Finding{
      "differs",
      fmt::format("Wrong: {} of the picture's {}. The first is channel {} at row {}, column {}, which is {} "
                  "and should be {}.",
                  grouped(damage.bytes), counted(layout.picture.values(), "byte"),
                  damage.first_place % layout.picture.channels, damage.first_row,
                  damage.first_place / layout.picture.channels, byte_of(evidence.output, index),
                  byte_of(evidence.expected.best, index)),
      "Work out by hand where that byte lies in d_in and in d_out, and follow its thread through your code."};
}

}  // namespace lab::invert
