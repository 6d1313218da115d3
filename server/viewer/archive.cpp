#include "server/viewer/archive.h"

#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::web {

Segment read_segment(Recording& recording, Tick before, Tick last) {
  Segment segment{std::make_shared<const SceneState>(recording.seek(before).state())};
  recording.keep_frames();
  for (Frame frame; segment.last() < last && recording.next(frame);) {
    segment.frames.push_back(std::make_shared<const SharedFrame>(frame));
  }
  return segment;
}

Setting Archive::settings() const {
  try {
    WorldSource source = header().source();
    return load_settings(source);
  } catch (const InputError&) {
    return {};
  }
}

Narrator Archive::narrator() const {
  std::call_once(style_read_, [this] {
    const Setting root = settings();
    style_ = read_story_style(SettingsReader(root).root());
  });
  return {style_, header().places};
}

}  // namespace hamlet::web
