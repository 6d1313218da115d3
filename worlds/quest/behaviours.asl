// Behaviours are what appraisal is about. Each checks its conditions, is tried again and again
// until its time is up, and after .commit is past the point of turning back.

@give[timed(25000)]
+!do(give(Thing, Who)) : able & sees(Who)
  <- !get(Thing); !meet(Who);
     // A block is no use to one whose hands are full.
     if (block(_, Thing)) { .wait(not holds(Who, _), 3000); !meet(Who) };
     .commit; !meet(Who); ?carries(Id, Thing); give(Id, Who).

@await[timed(12000)]
+!do(await(Block, Helper)) : able
  <- !empty_hands; !help(Helper, give(Block, _)).

+!help(Helper, give(Block, _))
  <- approach(table, 1); .wait(in_hand(Block) | not will_bring(Helper, Block)).

@stack[timed(25000)]
+!do(stack(Block)) : able <- !get(Block); approach(table, 1); .commit; act(stack).

@unlock[timed(25000)]
+!do(unlock) : able <- !get(key); approach(chest, 1); .commit; act(unlock).

@free[timed(25000)]
+!do(free(Who)) : able & at_hand(sword) & not .my_name(Who)
  <- if (bound(Who)) { !get(sword) };
     if (bound(Who)) { !meet(Who) };
     if (bound(Who)) { act(free, Who) }.

@defuse[timed(6000)]
+!do(defuse) : able & lit(Id) <- approach(Id, 1.2); .commit; act(defuse).


@steal[timed(10000)]
+!do(steal(Thing, Who)) : able & holds(Who, Thing)
  <- !meet(Who); .commit; ?holds(Who, Thing); act(steal, Who); .wait(500).

@bind[timed(20000)]
+!do(bind(Who)) : able <- !get(rope); !meet(Who); .commit; act(bind, Who).

@threaten[timed(20000)]
+!do(threaten(Who)) : able <- !get(sword); !meet(Who); .commit; act(threaten, Who); .wait(1500).

@bomb[timed(20000)]
+!do(bomb(Who)) : able
  <- !get(bomb); approach(Who, 2); act(activate, Who); .commit; !run_from(Who).

@insult[timed(10000)]
+!do(insult(Who)) <- approach(Who, 3); perform(Who, insult); !!own_up(insult(Who)); .wait(1500).

@slap[timed(10000)]
+!do(slap(Who)) : able <- !meet(Who); perform(Who, slap); !!own_up(slap(Who)); .wait(1500).

@embrace[timed(10000)]
+!do(embrace(Who)) : able <- !meet(Who); perform(Who, embrace).

@flee[timed(8000)]
+!do(flee(From)) : able <- !run_from(From).

+!do(attend(Who)) : able <- approach(Who, 2); .wait(2000).
+!do(breathe) <- stop; .wait(1000).
+!do(stroll) : able & .findall(P, haunt(P), Places) & .random(Places, Place) <- go_to(Place).
+!do(lurk) : .my_name(Me)
  <- if (armed(Me)) { !empty_hands }; !do(stroll); !empty_hands; .wait(2000 + math.random(6000)).

// A failure of one's own is appraised too, unless it was never tried.
-!do(Behaviour)[error(Error)] : .my_name(Me)
  <- if (Error \== no_applicable) { .interpret(Me, Behaviour, failure) }; .fail.

// Nobody hears their own words, so the speaker appraises them directly.
+!own_up(Behaviour) : .my_name(Me) <- .interpret(Me, Behaviour, success, 0.6).

// ---- Packages of actions.

haunt(Place) :- place(Place) & Place \== table & Place \== chest.

+!get(Thing) : in_hand(Thing).
+!get(Thing) : lying(Thing, Id) <- approach(Id, 1); ?lying(Thing, Id); !empty_hands; pick_up(Id).
+!get(Thing) : foe(Who) & holds(Who, Thing) & may(steal(Thing, Who)) <- !do(steal(Thing, Who)).

+!empty_hands : carries(Id, _) <- drop(Id).
+!empty_hands.

+!meet(Who) <- approach(Who, 1.2).

@run[utility(.distance(Place, From) - 0.7 * .distance(Place))]
+!run_from(From) : haunt(Place) & .distance(Place) > 3 <- go_to(Place).
