!quiz.

+!quiz
  <- .wait(55000);
     .shuffle([bo, cy, di, ed], Names);
     for (.member(Name, Names)) { say("where is ", Name); .wait(2000); }.
