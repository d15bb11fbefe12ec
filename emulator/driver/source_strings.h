// A kernel that is compiled at run time comes as a string. This finds that string's lines in the user's files.
#pragma once

extern "C" {

/// `source`, with #line directives that name the file and the line which each of its lines came from. `files` are
/// separated by line feeds. The result lasts until this thread's next call.
const char* cudaEmulatorPlaceSource(const char* source, const char* files);
}
