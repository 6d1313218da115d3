!lead.

+!lead
  <- .findall(P, place(P), Places);
     .shuffle(Places, [A, B, C, D | _]);
     for (.member(Goal, [A, B, C, D])) { say("go to ", Goal); .wait(40000); }.
