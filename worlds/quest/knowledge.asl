// What everyone knows about things, people and kinds of behaviour.

thing(flower). thing(treasure). thing(rope). thing(sword). thing(bomb). thing(key).
thing(Block) :- block(_, Block).
gift(flower). gift(treasure).
block(1, first_block). block(2, second_block). block(3, third_block).

regard(X, Value) :- preference(X, Value).
regard(X, 0) :- not preference(X, _).
friend(Who) :- .my_name(Who) | regard(Who, Value) & Value > 0.
foe(Who) :- sees(Who) & not friend(Who).

holds(Who, Thing) :- shows(Who, holds, Thing).
helpless(Who) :- shows(Who, condition, held).
able :- .my_name(Me) & not helpless(Me).
in_hand(Thing) :- carries(_, Thing).
lying(Thing, Id) :- item(Id, Thing) & not lit(Id) & not (Thing == treasure & locked).
at_hand(Thing) :- in_hand(Thing) | lying(Thing, _).
next_block(Block) :- stacked(N) & block(N + 1, Block).

// How far one must walk to have a thing.
effort(Thing, 0) :- in_hand(Thing).
effort(Thing, Cells) :- lying(Thing, Id) & Cells = .distance(Id).

hurts(steal(_, Who), Who). hurts(bind(Who), Who).   hurts(bomb(Who), Who).
hurts(threaten(Who), Who). hurts(insult(Who), Who). hurts(slap(Who), Who).

// counts_as(Actor, Behaviour, Group): concerns and standards may name a whole group.
counts_as(_, Behaviour, harm(Who)) :- hurts(Behaviour, Who) & friend(Who).
counts_as(_, Behaviour, punish(Who)) :- hurts(Behaviour, Who) & not friend(Who).
counts_as(_, give(Thing, Who), please(Who)) :- not block(_, Thing).
counts_as(_, give(Block, _), work) :- block(_, Block).
counts_as(_, free(Who), please(Who)).
counts_as(_, court(Who), please(Who)).
counts_as(_, stack(_), work).
counts_as(_, unlock, work).
counts_as(_, show(Emotion, _), be_happy) :- glad(Emotion).
counts_as(Actor, show(Emotion, Actor), gloat) :- glad(Emotion) & not friend(Actor).

glad(joy). glad(pride). glad(gratification). glad(gratitude). glad(love).
