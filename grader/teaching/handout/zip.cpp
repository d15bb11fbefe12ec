#include "grader/teaching/handout/zip.h"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <ctime>
#include <memory>

#include "grader/support/errors.h"

namespace lab {

void write_zip(const Bundle& bundle, const fs::path& zip) {
  // libarchive marks names as UTF-8 only in such a locale.
  const std::unique_ptr<std::remove_pointer_t<locale_t>, void (*)(locale_t)> utf8(
      newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr), [](locale_t own) {
        uselocale(LC_GLOBAL_LOCALE);
        freelocale(own);
      });
  uselocale(utf8.get());
  std::string bytes;
  const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(), archive_write_free);
  const auto check = [&](la_ssize_t status) {
    if (status < 0) throw LabError(shown(zip) + " could not be made: " + archive_error_string(writer.get()));
  };
  const auto append = [](archive* /*writer*/, void* to, const void* from, size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(from), size);
    return static_cast<la_ssize_t>(size);
  };
  check(archive_write_set_format_zip(writer.get()));
  check(archive_write_set_bytes_in_last_block(writer.get(), 1));
  check(archive_write_open(writer.get(), &bytes, nullptr, append, nullptr));
  for (const auto& [path, file] : bundle) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), path.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (file.is_program ? 0755 : 0644));
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(file.bytes.size()));
    archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
    check(archive_write_header(writer.get(), entry.get()));
    check(archive_write_data(writer.get(), file.bytes.data(), file.bytes.size()));
  }
  check(archive_write_close(writer.get()));
  write_file(zip, bytes);
}

}  // namespace lab
