// Activities choose a behaviour and its target. Of the plans that fit, the one with the highest
// utility goes first, and under [try_all] the next takes over when it fails.

// ---- Winning someone's love.

@rescue[utility(1)]
+!be_loved_by(Who) : bound(Who) <- !do(free(Who)).

@present[utility(0.7 + 0.1 * Worth)]
+!be_loved_by(Who)
  : gift(Thing) & within_grasp(Thing) & sees(Who) & regard(Thing, Worth)
    & .my_name(Me) & not deed(Me, give(Thing, Who), success)
  <- !do(give(Thing, Who)).

@treasure_hunt[utility(0.5 + math.random(0.3))]
+!be_loved_by(_) : locked <- !open_chest[try_all].

@keep_company[utility(0.1)]
+!be_loved_by(Who) : sees(Who) <- !do(attend(Who)).

within_grasp(Thing) :- at_hand(Thing) | foe(Who) & holds(Who, Thing) & may(steal(Thing, Who)).
may(Behaviour) :- .conformance(Behaviour) > 0.

+!open_chest : stacked(3) & within_grasp(key) <- !do(unlock).
+!open_chest : next_block(Block) & in_hand(Block) <- !do(stack(Block)).
+!open_chest : next_block(Block) & will_bring(Helper, Block) <- !do(await(Block, Helper)).
+!open_chest : next_block(Block) & within_grasp(Block) <- !do(stack(Block)).

will_bring(Helper, Block) :-
  sees(Helper) & friend(Helper) & not helpless(Helper)
  & (holds(Helper, Block) | deed(Helper, give(_, _), success) & lying(Block, Id)
                            & .distance(Helper, Id) < .distance(Id)).

// ---- Supporting someone.

needs(Who, Block) :- next_block(Block) & not holds(Who, Block).
needs(Who, Block) :- stacked(N) & block(N + 1, Now) & holds(Who, Now) & block(N + 2, Block).

+!support(Who) : bound(Who) <- !do(free(Who)).
+!support(Who) : sees(Who) & needs(Who, Block) & within_grasp(Block) <- !do(give(Block, Who)).
+!support(_) <- !pass_time.

// ---- Making trouble.

@pick_on[utility(0.5 + math.random(0.5))]
+!make_trouble : sees(Who) & not helpless(Who) <- !harm(Who)[try_all]; !do(lurk).

@prowl[utility(0.1)]
+!make_trouble <- !do(stroll).

// What suits the character's standards, is close at hand, and has not just been done.
appeal(Behaviour, Cells, Appeal) :-
  may(Behaviour) & .my_name(Me)
  & Appeal = .conformance(Behaviour) + math.random(0.4) - Cells / 60
             - 0.25 * .count(deed(Me, Behaviour, success)).

@rob[utility(U)]
+!harm(Who) : holds(Who, Thing) & Thing \== sword & appeal(steal(Thing, Who), 0, U)
  <- !do(steal(Thing, Who)).

@tie_up[utility(U)]
+!harm(Who) : not bound(Who) & not holds(Who, sword) & effort(rope, Cells) & appeal(bind(Who), Cells, U)
  <- !do(bind(Who)).

@blow_up[utility(U)]
+!harm(Who) : effort(bomb, Cells) & appeal(bomb(Who), Cells, U) <- !do(bomb(Who)).

@draw_on[utility(U)]
+!harm(Who) : effort(sword, Cells) & appeal(threaten(Who), Cells, U) <- !do(threaten(Who)).

@taunt[utility(U - 0.25)]
+!harm(Who) : appeal(insult(Who), 0, U) <- !do(insult(Who)).

@strike[utility(U - 0.3)]
+!harm(Who) : appeal(slap(Who), 0, U) <- !do(slap(Who)).

// ---- Standing in someone's way.

+!hinder(_, bomb(_)) : lit(_) & may(defuse) <- !do(defuse).
+!hinder(A, _) : in_hand(sword) & holds(A, _) & may(threaten(A)) <- !do(threaten(A)).
+!hinder(A, Behaviour) : holds(A, Thing) & needs_thing(Behaviour, Thing) & may(steal(Thing, A))
  <- !do(steal(Thing, A)).

needs_thing(bind(_), rope). needs_thing(bomb(_), bomb). needs_thing(give(Thing, _), Thing).

// ---- Passing the time.

+!pass_time <- !do(stroll); .wait(3000 + math.random(6000)).
