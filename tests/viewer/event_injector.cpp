// Preloaded into the viewer by test_window.py, to give it the events that Xvfb cannot make.
//
// Before each wait for an event, on the window's thread, it reads lines from standard input and
// puts them on SDL's queue, where SDL's own driver would:
//
//     down|move|up FINGER X Y    with X and Y from 0 to 1
//     drop PATH
#include <SDL.h>
#include <dlfcn.h>
#include <poll.h>
#include <unistd.h>

#include <sstream>
#include <string>

namespace {

void push_event(const std::string& line) {
  std::istringstream words(line);
  std::string kind;
  words >> kind;
  SDL_Event event{};
  if (kind == "drop") {
    event.type = SDL_DROPFILE;
    event.drop.file = SDL_strdup(line.substr(kind.size() + 1).c_str());
  } else {
    event.type = SDL_FINGERMOTION;
    if (kind != "move") {
      event.type = kind == "down" ? SDL_FINGERDOWN : SDL_FINGERUP;
    }
    words >> event.tfinger.fingerId >> event.tfinger.x >> event.tfinger.y;
  }
  SDL_PushEvent(&event);
}

}  // namespace

extern "C" int SDL_WaitEventTimeout(SDL_Event* event, int timeout) {
  static std::string line;
  pollfd input{STDIN_FILENO, POLLIN, 0};
  for (char next = 0; poll(&input, 1, 0) > 0 && read(STDIN_FILENO, &next, 1) == 1;) {
    if (next == '\n') {
      push_event(line);
      line.clear();
    } else {
      line += next;
    }
  }
  static const auto real =
      reinterpret_cast<decltype(&SDL_WaitEventTimeout)>(dlsym(RTLD_NEXT, "SDL_WaitEventTimeout"));
  return real(event, timeout);
}
