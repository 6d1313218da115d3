// A child whose one goal is to be happy. Which plan for `cope` it tries first is up to its
// personality; the plans only say what happened. Knowledge (knows, met) is in beliefs, and
// opinions are with the faculty.

topics([animals, football, films, music, space, jokes, dragons, cars]).
wants_friends(3).

mood(happy) :- coping.feels(F) & F > 0.
mood(sad) :- coping.feels(F) & F < 0.
mood(calm) :- coping.feels(F) & F == 0.
lonely :- wants_friends(Wanted) & .count(friend(_), Friends) & Friends < Wanted.
standing(lonely) :- lonely.
standing(content) :- not lonely.

stranger(Child) :- sees(Child) & not met(Child).
acquaintance(Child) :- met(Child) & not friend(Child).
disliked(Child) :- met(Child) & coping.opinion(Child) < 0.
news(Topic) :- topics(All) & .member(Topic, All) & not knows(Topic).
any(List, One) :- .shuffle(List, [One | _]).

welcome(Child, Topic) :-
  (met(Child) | not shunned(Child)) & coping.feels(F) & .random(Whim) &
  coping.opinion(Child) + coping.opinion(Topic) / 2 + F / 4 + Whim > 0.4.

!start_school.

+!start_school : topics(All) & .shuffle(All, [First, Second | _])
  <- +knows(First); +knows(Second);
     !form_tastes([games, books | All]);
     !live.

+!form_tastes([]).
+!form_tastes([Thing | Rest]) <- .random(R); coping.reappraise(Thing, 2 * R - 1); !form_tastes(Rest).

+!live : mood(Mood) & standing(Standing)
  <- !cope(feeling(Mood, Standing))[try_all];
     !review_friends;
     !live.
-!live <- .wait(1000); !live.

// Problem-focused coping: acting on the world.

@meet_stranger
+!cope(_) : stranger(_)
  <- act(meet_stranger);
     .findall(C, stranger(C), Children);
     !talk(Children, [company(0.8), novelty(0.8), ease(-0.3)]).

@chat
+!cope(_) : acquaintance(_)
  <- act(chat);
     .findall(C, acquaintance(C), Children);
     !talk(Children, [company(0.8), novelty(0.2), ease(0)]).

@visit_friend
+!cope(_) : friend(_)
  <- act(visit_friend);
     .findall(C, friend(C), Children);
     !talk(Children, [company(1), novelty(-0.4), ease(0.3)]).

@play
+!cope(_)
  <- act(play);
     .random(X); .random(Y); move(9 * X, 5 * Y); .wait(2000);
     Fun = coping.opinion(games);
     coping.outcome([company(-0.5), interest(Fun), ease(1)]).

@read
+!cope(_)
  <- act(read);
     .random(X); .random(Y); move(11 + 4 * X, 11 + 4 * Y); .wait(3000);
     Fun = coping.opinion(books);
     coping.outcome([company(-0.5), interest(Fun), novelty(0.6), ease(0.3)]);
     !learn_something.

// Emotion-focused coping: changing one's own mind.

@want_less
+!cope(_) : lonely & wants_friends(Wanted) & Wanted > 1
  <- act(want_less); .wait(3000);
     -+wants_friends(Wanted - 1);
     coping.outcome([company(-0.3), ease(0.8)]).

@forgive
+!cope(_) : disliked(Child)
  <- act(forgive); .wait(3000);
     coping.reappraise(Child, 0.3);
     coping.outcome([company(0.3), ease(0.4)]).

// Until the talk has gone well, it counts as a rebuff. If it fails, the next plan is tried.
+!talk(Children, Outcome) : any(Children, Child) & .findall(T, knows(T), Known) & any(Known, Topic)
  <- coping.about(Child);
     coping.outcome([company(-1), ease(-0.6)]);
     approach(Child, 1.5);
     propose(Child, Topic, Answer);
     Answer == accepted;
     +met(Child);
     .wait(3000);
     Fun = coping.opinion(Topic);
     coping.outcome([interest(Fun) | Outcome]).

+proposed(Child, Topic) : welcome(Child, Topic)
  <- accept(Child, Topic);
     Fun = coping.opinion(Topic);
     coping.react([company(0.8), interest(Fun)], Child);
     +met(Child); +knows(Topic).
+proposed(Child, Topic) <- reject(Child, Topic).

+!learn_something : .findall(T, news(T), Topics) & any(Topics, Topic) <- +knows(Topic).
+!learn_something.

+!review_friends : acquaintance(Child) & sees(Child) & coping.opinion(Child) > 0.4
  <- +friend(Child); act(befriend, Child); !review_friends.
+!review_friends : friend(Child) & sees(Child) & coping.opinion(Child) < 0.1
  <- -friend(Child); act(unfriend, Child); !review_friends.
+!review_friends.
