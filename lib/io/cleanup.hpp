#pragma once

namespace plypipe {

// Has SIGINT, SIGTERM and SIGHUP remove a half-written file before they end the program. A signal that
// is ignored or has a handler already is left alone. The text must live until keep_if_interrupted.
void remove_if_interrupted(const char* path);
void keep_if_interrupted(const char* path);

}  // namespace plypipe
