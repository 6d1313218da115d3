!decide.
+!decide <- if (math.random < 0.5) { +keen; }.

+proposed(Who, picnic) : keen <- accept(Who, picnic).
+proposed(Who, Subject) <- reject(Who, Subject).
