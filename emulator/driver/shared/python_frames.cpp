// Finds the line of the user's script that is calling the driver. These functions are the same in every Python from
// 3.10 on. They are weak, since most programs are not Python.
#include <map>
#include <string>

#include "emulator/include/driver_support.h"

// NOLINTBEGIN(readability-identifier-naming): the names are Python's.
extern "C" {
[[gnu::weak]] int Py_IsInitialized();
[[gnu::weak]] void Py_IncRef(void* object);
[[gnu::weak]] void Py_DecRef(void* object);
[[gnu::weak]] void* PyGILState_GetThisThreadState();
[[gnu::weak]] int PyGILState_Ensure();
[[gnu::weak]] void PyGILState_Release(int state);
[[gnu::weak]] void PyErr_Fetch(void** type, void** value, void** traceback);
[[gnu::weak]] void PyErr_Restore(void* type, void* value, void* traceback);
[[gnu::weak]] void* PyEval_GetFrame();
[[gnu::weak]] int PyFrame_GetLineNumber(void* frame);
[[gnu::weak]] void* PyFrame_GetBack(void* frame);
[[gnu::weak]] void* PyFrame_GetCode(void* frame);
[[gnu::weak]] void* PyObject_GetAttrString(void* object, const char* name);
[[gnu::weak]] const char* PyUnicode_AsUTF8AndSize(void* text, long* size);
}
// NOLINTEND(readability-identifier-naming)

namespace emu::driver {
namespace {

/// Null unless it is a file of the user's. Python's lock is held.
const char* users_file_of(void* frame) {
  static auto& known = *new std::map<std::string, bool>;
  void* code = PyFrame_GetCode(frame);
  void* name = PyObject_GetAttrString(code, "co_filename");
  const char* text = PyUnicode_AsUTF8AndSize(name, nullptr);
  const auto [file, is_new] = known.try_emplace(text != nullptr ? text : "<unknown>");
  if (is_new) file->second = cudaEmulatorIsUsersFile(file->first.c_str());
  Py_DecRef(name);
  Py_DecRef(code);
  return file->second ? file->first.c_str() : nullptr;
}

EmulatorScriptLine innermost_line() {
  EmulatorScriptLine found{"", 0};
  if (Py_IsInitialized() == 0 || PyGILState_GetThisThreadState() == nullptr) return found;
  const int lock = PyGILState_Ensure();
  // Memory may be freed while an exception is on its way.
  void* type = nullptr;
  void* value = nullptr;
  void* traceback = nullptr;
  PyErr_Fetch(&type, &value, &traceback);
  void* frame = PyEval_GetFrame();
  Py_IncRef(frame);
  while (frame != nullptr && found.line == 0) {
    if (const char* file = users_file_of(frame)) found = {file, PyFrame_GetLineNumber(frame)};
    void* caller = PyFrame_GetBack(frame);
    Py_DecRef(frame);
    frame = caller;
  }
  Py_DecRef(frame);
  PyErr_Restore(type, value, traceback);
  PyGILState_Release(lock);
  return found;
}

}  // namespace
}  // namespace emu::driver

/// emulator/python/emulated_cuda.py calls this.
extern "C" void cudaEmulatorFollowPython() { cudaEmulatorFollowScript(emu::driver::innermost_line); }
