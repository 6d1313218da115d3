# What other projects may use, and what we promise to keep. Only these headers are installed.

# Each list is in the order of linking. The last four of the client's have no header.
set(HAMLET_MIND_LIBRARIES bot coping appraisal attention bdi affect fsm proto)
set(HAMLET_CLIENT_LIBRARIES client gamebots protobuf services messages)

set(HAMLET_MIND_HEADERS
    agents/affect/alma.h
    agents/affect/alma_history.h
    agents/affect/alma_settings.h
    agents/affect/emotion.h
    agents/affect/feelings.h
    agents/affect/flare.h
    agents/affect/model.h
    agents/affect/simplex.h
    agents/affect/simplex_settings.h
    agents/appraisal/appraiser.h
    agents/appraisal/goal_appraiser.h
    agents/appraisal/settings.h
    agents/attention/focus.h
    agents/bdi/agent.h
    agents/bdi/call.h
    agents/bdi/program.h
    agents/bdi/society.h
    agents/bdi/term.h
    agents/coping/learner.h
    agents/coping/personality.h
    agents/coping/plan_ranker.h
    agents/fsm/machine.h
    client/bot.h
    client/driver.h
    client/memory.h
    client/proposals.h
    client/reporter.h
    client/turn.h
    proto/attributes.h
    proto/batch.h
    proto/chat.h
    proto/commands.h
    proto/input_error.h
    proto/loss.h
    proto/random.h
    proto/report.h
    proto/session.h
    proto/space.h
    proto/terrain.h
    proto/text.h)
set(HAMLET_CLIENT_HEADERS client/client.h client/connection.h client/hamlet.h)
