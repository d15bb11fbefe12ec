#include "grader/support/sha256.h"

#include <fmt/format.h>
#include <openssl/sha.h>

namespace lab {

std::string sha256_bytes(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

std::string sha256(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : sha256_bytes(bytes)) text += fmt::format("{:02x}", byte);
  return text;
}

}  // namespace lab
