# How hard each part of the program is optimised. Optimising is about half of a first build, so it
# is spent on what runs in every tick.

# Read files and write tables, which may be large.
set(lightly_optimised
    analysis batch built_in_cast causes export host model output questions replay report run
    statistics worlds)
# Run once for a command, a submission or a process. At -O0 they would take longer to build.
set(barely_optimised
    classroom cli course health sandbox sandbox_request submissions tournament)
set(fully_optimised
    affect appraisal asl attention base bdi bot cast client coping dialects fsm gamebots
    grpc_gateway messages net proto protobuf record server services session story world)
# A learner's every step runs through these.
set(innermost engine learning session world)

# The linker keeps the first copy of an inline function, which could be a barely optimised one. So
# the program links the well optimised objects directly, ahead of every library.
foreach(name ${fully_optimised} ${lightly_optimised})
  target_sources(hamlet PRIVATE $<TARGET_OBJECTS:hamlet_${name}>)
endforeach()

# The same for the native library, where a learner's tick takes a microsecond.
foreach(name ${innermost} base proto)
  target_sources(hamlet_native PRIVATE $<TARGET_OBJECTS:hamlet_${name}>)
endforeach()

# GCC stops inlining once a file has grown by 40%, which leaves calls to the smallest functions.
foreach(name ${innermost})
  target_compile_options(hamlet_${name} PRIVATE $<$<CONFIG:Release>:-O3>
    $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:--param=inline-unit-growth=150>)
endforeach()
foreach(name ${lightly_optimised})
  target_compile_options(hamlet_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
foreach(name ${barely_optimised})
  target_compile_options(hamlet_${name} PRIVATE $<$<CONFIG:Release>:-Og>)
endforeach()
target_compile_options(hamlet-sandbox PRIVATE $<$<CONFIG:Release>:-Og>)
