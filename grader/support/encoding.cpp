#include "grader/support/encoding.h"

#include <unicode/normalizer2.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include "grader/support/errors.h"

namespace lab {
namespace {

int32_t length_of(std::string_view text) { return static_cast<int32_t>(text.size()); }

void check(UErrorCode status) {
  if (status > U_ZERO_ERROR) throw LabError(std::string("ICU failed: ") + u_errorName(status));
}

}  // namespace

std::string encoding_of(std::string_view bytes, const char* legacy) {
  constexpr int32_t kPlainAscii = 15;  // ICU's confidence that such a text is UTF-8.
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.empty() ? "" : bytes.data(), length_of(bytes), &status);
  int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (int32_t i = 0; i < count && ucsdet_getConfidence(matches[i], &status) >= kPlainAscii; ++i) {
    const std::string_view name = ucsdet_getName(matches[i], &status);
    if (name == "UTF-8" || name.starts_with("UTF-16")) return std::string(name);
  }
  return legacy;
}

std::string decoded(std::string_view bytes, const std::string& encoding) {
  std::string text;
  return icu::UnicodeString(bytes.data(), length_of(bytes), encoding.c_str()).toUTF8String(text);
}

std::string encoded_as(std::string_view text, const std::string& encoding) {
  const icu::UnicodeString units = icu::UnicodeString::fromUTF8({text.data(), length_of(text)});
  std::string bytes(units.extract(0, units.length(), nullptr, 0, encoding.c_str()), '\0');
  units.extract(0, units.length(), bytes.data(), bytes.size(), encoding.c_str());
  return bytes;
}

std::string normalised(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* folder = icu::Normalizer2::getNFKCCasefoldInstance(status);
  check(status);
  std::string folded;
  return folder->normalize(icu::UnicodeString::fromUTF8({text.data(), length_of(text)}), status).toUTF8String(folded);
}

}  // namespace lab
