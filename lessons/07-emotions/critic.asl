// Each round is three of one action, then one more that may differ, and then a proposal.
!review.

+!review
  <- .shuffle([r(praise, praise), r(praise, insult), r(insult, praise), r(insult, insult)], Rounds);
     for (.member(r(Most, Last), Rounds)) {
       .wait(1000 + math.floor(math.random * 4000));
       for (.member(Action, [Most, Most, Most, Last])) { perform(ada, Action); .wait(2000); };
       propose(ada, walk, _);
       .wait(18000);
     }.
