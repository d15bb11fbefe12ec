// The statements of the user's source, as far as their lines' ends tell.
#pragma once

#include "emulator/common/lines.h"

namespace emu {

/// The first line of the statement that `line` belongs to.
LineId statement_start(LineId line);

/// From that line on to the statement's last, without comments.
const std::string& statement_text(LineId start);

/// Whether that is only a closing brace.
bool is_brace(LineId start);

inline bool is_loop(LineId start) {
  const std::string& text = statement_text(start);
  return text.find("for") != std::string::npos || text.find("while") != std::string::npos;
}

inline bool has_statement(LineId start) { return statement_text(start).find(';') != std::string::npos; }

}  // namespace emu
