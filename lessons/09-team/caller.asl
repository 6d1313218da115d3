!call.

+!call
  <- .wait(15000);
     for (.range(I, 1, 8)) { Code = I * 1000 + math.floor(math.random * 1000); say("code ", Code); .wait(4000); }.
