#include <cstdio>
#include <cstdlib>
#include <string>

#include <netdb.h>
#include <sys/socket.h>

static std::string variable(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

// For "gamebots://host:port". Returns a socket, or -1.
static int connect_to(const std::string& url) {
  const std::size_t host = url.find("//") + 2;
  const std::size_t colon = url.rfind(':');
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(url.substr(host, colon - host).c_str(), url.substr(colon + 1).c_str(), &wanted,
                  &found) != 0) {
    return -1;
  }
  const int server = socket(found->ai_family, SOCK_STREAM, 0);
  const bool connected = connect(server, found->ai_addr, found->ai_addrlen) == 0;
  freeaddrinfo(found);
  return connected ? server : -1;
}

static void send_line(int server, std::string line) {
  line += "\r\n";
  send(server, line.data(), line.size(), MSG_NOSIGNAL);
}

static bool read_line(int server, std::string& line) {
  line.clear();
  for (char c = 0; recv(server, &c, 1, 0) == 1; line += c) {
    if (c == '\n') return true;
  }
  return false;
}

// value_of("END {Tick 7}", "Tick") is "7".
static std::string value_of(const std::string& line, const std::string& key) {
  const std::size_t brace = line.find('{' + key + ' ');
  if (brace == std::string::npos) return "";
  const std::size_t start = brace + key.size() + 2;
  return line.substr(start, line.find('}', start) - start);
}

int main() {
  const int server = connect_to(variable("HAMLET_URL", "gamebots://127.0.0.1:3000"));
  if (server < 0) {
    std::perror("cannot reach the server; is 'hamlet serve' running?");
    return 1;
  }
  send_line(server, "INIT {Name " + variable("HAMLET_NAME", "Ada") + "} {Protocol 1} {Token " +
                        variable("HAMLET_TOKEN", "") + "}");
  for (std::string line; read_line(server, line) && !line.starts_with("FIN");) {
    if (line.starts_with("BEG") && value_of(line, "Tick") == "1") {
      send_line(server, "MESSAGE {Text Hello}");
    }
    if (line.starts_with("VMS") && value_of(line, "Text").starts_with("repeat ")) {
      send_line(server, "MESSAGE {Text " + value_of(line, "Text").substr(7) + "}");
    }
    if (line.starts_with("END")) send_line(server, "DONE");
    if (line.starts_with("ERR")) std::fprintf(stderr, "%s\n", value_of(line, "Text").c_str());
  }
  return 0;
}
