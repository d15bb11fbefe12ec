#include "grader/output/report/base64.h"

#include <openssl/evp.h>

namespace lab {

Html base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  return verbatim(std::move(text));
}

}  // namespace lab
