// Your bot. think() is called four times a second of world time, and must return.
// It speaks the text protocol itself: Hamlet's docs/reference/protocol.md lists every line.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.ConnectException;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

class Bot {
  final List<String> places = new ArrayList<>();
  final Set<String> greeted = new HashSet<>();
  Random random; // Seeded by the server, so that a run repeats.
  PrintWriter out;

  void think(List<Line> batch) {
    for (Line line : batch) {
      if (line.is("SLF") && line.get("Moving").equals("False") && !places.isEmpty()) {
        String place = places.get(random.nextInt(places.size()));
        if (place.equals(line.get("Place"))) continue;
        send("MESSAGE", "Text", "I am off to the " + place + ".");
        send("GOTO", "Place", place);
      } else if (line.is("PLR") && greeted.add(line.get("Name"))) {
        send("MESSAGE", "Text", "To:" + line.get("Name") + ", Hello! :-)");
      }
    }
  }

  // The rest talks to the server, and needs no change.

  /** One line from the server, such as {@code VMS {Name Bo} {Text Hello}}. */
  record Line(String type, Map<String, String> values) {
    boolean is(String wanted) {
      return type.equals(wanted);
    }

    /** Empty if the line lacks the key. */
    String get(String key) {
      return values.getOrDefault(key, "");
    }

    static Line parse(String text) {
      Map<String, String> values = new HashMap<>();
      for (int at = text.indexOf('{'); at >= 0; at = text.indexOf('{', at)) {
        StringBuilder pair = new StringBuilder();
        for (char c = text.charAt(++at); c != '}'; c = text.charAt(++at)) {
          if (c == '\\') {
            c = text.charAt(++at);
            c = c == 'n' ? '\n' : c == 'r' ? '\r' : c;
          }
          pair.append(c);
        }
        String[] parts = pair.toString().split(" ", 2);
        values.put(parts[0], parts.length == 2 ? parts[1] : "");
      }
      return new Line(text.split(" ", 2)[0], values);
    }
  }

  /** Takes the line's type, and then keys and values in turn. An empty value is left out. */
  void send(String type, Object... pairs) {
    out.print(type);
    for (int i = 0; i < pairs.length; i += 2) {
      String value = pairs[i + 1].toString().replace("\\", "\\\\").replace("}", "\\}");
      value = value.replace("\n", "\\n").replace("\r", "\\r");
      if (!value.isEmpty()) out.print(" {" + pairs[i] + " " + value + "}");
    }
    out.print("\r\n");
  }

  void play(Socket server) throws IOException {
    out = new PrintWriter(server.getOutputStream(), false, StandardCharsets.UTF_8);
    var in =
        new BufferedReader(new InputStreamReader(server.getInputStream(), StandardCharsets.UTF_8));
    send("INIT", "Protocol", 1, "Name", variable("NAME", ""), "Token", variable("TOKEN", ""));
    out.flush();
    List<Line> batch = new ArrayList<>();
    for (String text; (text = in.readLine()) != null;) {
      Line line = Line.parse(text);
      switch (line.type()) {
        case "INITED" -> random = new Random(Long.parseLong(line.get("Seed")));
        case "PLACE" -> places.add(line.get("Name"));
        case "BEG" -> batch = new ArrayList<>(List.of(line));
        case "END" -> {
          think(batch);
          send("DONE", "Tick", line.get("Tick"));
          out.flush();
        }
        case "ERR" -> {
          if (random == null) stop("the server refused the bot: " + line.get("Text"));
          System.err.println("the server refused a line: " + line.get("Text"));
        }
        case "FIN" -> System.exit(0);
        default -> batch.add(line);
      }
    }
    stop("the server closed the connection");
  }

  static String variable(String name, String otherwise) {
    return System.getenv().getOrDefault("HAMLET_" + name, otherwise);
  }

  static void stop(String why) {
    System.err.println(why);
    System.exit(1);
  }

  public static void main(String[] arguments) throws IOException {
    String address = variable("URL", "gamebots://127.0.0.1:3000");
    URI url = URI.create(address.startsWith("gamebots://") ? address : "");
    if (url.getPort() < 0) stop("expected gamebots://HOST:PORT, got " + address);
    try (Socket server = new Socket(url.getHost(), url.getPort())) {
      new Bot().play(server);
    } catch (ConnectException refusal) {
      stop("no server answers at " + address + "; start one with 'hamlet serve sandbox'");
    }
  }
}
