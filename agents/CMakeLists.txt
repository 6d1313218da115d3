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
    affect/simplex.cpp
    affect/simplex_settings.cpp
    affect/values.cpp
  PUBLIC hamlet::proto)

hamlet_library(attention SOURCES attention/focus.cpp PUBLIC hamlet::affect)

hamlet_library(coping
  SOURCES coping/learner.cpp coping/personality.cpp coping/plan_ranker.cpp
  PUBLIC hamlet::bdi
  PRIVATE hamlet::affect)

hamlet_library(bdi
  SOURCES
    bdi/agent.cpp
    bdi/belief_actions.cpp
    bdi/beliefs.cpp
    bdi/call.cpp
    bdi/code.cpp
    bdi/collection.cpp
    bdi/collection_actions.cpp
    bdi/cycle.cpp
    bdi/directory.cpp
    bdi/failure.cpp
    bdi/focus.cpp
    bdi/fork.cpp
    bdi/goal_actions.cpp
    bdi/goal_patterns.cpp
    bdi/goal_states.cpp
    bdi/head_arithmetic.cpp
    bdi/inspection_actions.cpp
    bdi/intentions.cpp
    bdi/interpreter.cpp
    bdi/lexer.cpp
    bdi/library.cpp
    bdi/list_actions.cpp
    bdi/loading.cpp
    bdi/math_functions.cpp
    bdi/messages.cpp
    bdi/names.cpp
    bdi/output_actions.cpp
    bdi/plan.cpp
    bdi/plan_actions.cpp
    bdi/plan_choice.cpp
    bdi/plan_parser.cpp
    bdi/program.cpp
    bdi/program_parser.cpp
    bdi/project.cpp
    bdi/regex.cpp
    bdi/scopes.cpp
    bdi/society.cpp
    bdi/society_actions.cpp
    bdi/solver.cpp
    bdi/steps.cpp
    bdi/string_actions.cpp
    bdi/term.cpp
    bdi/term_actions.cpp
    bdi/term_parser.cpp
    bdi/term_writer.cpp
    bdi/time_actions.cpp
    bdi/unify.cpp
    bdi/unify_code.cpp
    bdi/waiting.cpp
  PUBLIC hamlet::proto)

# The interpreter is many small functions, and gains from their being inlined.
target_compile_options(hamlet_bdi PRIVATE $<$<CONFIG:Release>:-O3>)

hamlet_library(appraisal
  SOURCES appraisal/appraiser.cpp appraisal/goal_appraiser.cpp
  PUBLIC hamlet::affect hamlet::bdi)

if(NOT HAMLET_HAS_WORLDS)
  return()
endif()

hamlet_library(asl
  SOURCES
    asl/bot.cpp
    asl/effectors.cpp
    asl/mirror.cpp
    asl/reasons.cpp
    asl/roleplayer.cpp
    asl/script.cpp
    asl/senses.cpp
  PUBLIC hamlet::appraisal hamlet::bot hamlet::worlds)

hamlet_library(model
  SOURCES
    cast/model/answers.cpp
    cast/model/endpoint.cpp
    cast/model/language_model.cpp
    cast/model/options.cpp
    cast/model/recorded_calls.cpp
  PUBLIC hamlet::bot
  PRIVATE CURL::libcurl nlohmann_json::nlohmann_json Threads::Threads)

hamlet_library(cast
  SOURCES
    cast/affect/report.cpp
    cast/affect/settings.cpp
    cast/cast.cpp
    cast/character.cpp
    cast/fire/cinema.cpp
    cast/fire/filmgoer.cpp
    cast/fire/judgement.cpp
    cast/fire/sensing.cpp
    cast/model/turn_text.cpp
    cast/model_mind.cpp
    cast/part.cpp
    cast/plans.cpp
    cast/school/pupil.cpp
    cast/simplex_bot.cpp
    cast/town/acquaintances.cpp
    cast/town/company.cpp
    cast/town/conversation.cpp
    cast/town/creature.cpp
    cast/town/cues.cpp
    cast/town/doubts.cpp
    cast/town/heart.cpp
    cast/town/language.cpp
    cast/town/legs.cpp
    cast/town/perception.cpp
    cast/town/person.cpp
    cast/town/read_affect.cpp
    cast/town/read_character.cpp
    cast/town/read_rules.cpp
    cast/town/read_talk.cpp
    cast/town/reasons.cpp
    cast/town/self.cpp
  PUBLIC hamlet::affect hamlet::bdi hamlet::bot hamlet::model hamlet::worlds
  PRIVATE hamlet::asl hamlet::attention hamlet::coping hamlet::fsm)

# This lets a filmgoer take the square roots for all its directions at once.
target_compile_options(hamlet_cast PRIVATE -fno-math-errno)
