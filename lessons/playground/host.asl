+heard(Who, _) : not met(Who) <- +met(Who); say_to(Who, "Welcome! Look around.").
