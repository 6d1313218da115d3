hamlet_library(fsm SOURCES fsm/machine.cpp)

hamlet_library(affect
  SOURCES
    affect/alma.cpp
    affect/alma_history.cpp
    affect/alma_mood.cpp
    affect/alma_settings.cpp
    affect/emotion.cpp
    affect/feelings.cpp
    affect/flare.cpp
    affect/model.cpp
    affect/values.cpp
  PUBLIC hamlet::proto)

hamlet_library(cast
  SOURCES
    cast/acquaintances.cpp
    cast/cast.cpp
    cast/company.cpp
    cast/conversation.cpp
    cast/creature.cpp
    cast/cues.cpp
    cast/heart.cpp
    cast/legs.cpp
    cast/perception.cpp
    cast/person.cpp
    cast/read_affect.cpp
    cast/read_character.cpp
    cast/read_rules.cpp
    cast/self.cpp
  PUBLIC hamlet::bot hamlet::worlds
  PRIVATE hamlet::affect hamlet::fsm)
