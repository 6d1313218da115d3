// The order of beliefs, rules, sources and the events of changes.
n(1). n(2). n(3).
colour(sky, blue)[source(ann)]. colour(sky, blue)[source(bob)].
~flies(penguin).
parent(a, b). parent(b, c). parent(c, d).
ancestor(X, Y) :- parent(X, Y).
ancestor(X, Y) :- parent(X, Z) & ancestor(Z, Y).
len([], 0).
len([_ | T], N) :- len(T, M) & N = M + 1.
odd(X) :- n(X) & not X mod 2 == 0.
same(X, X).

!main.
+!main <-
  +n(4); .findall(X, n(X), Ns); .print(Ns);
  +n(4); -n(9); -n(First); .print("took ", First);
  -+n(7); .findall(X, n(X), Ns2); .print(Ns2);
  .findall(S, colour(sky, _)[source(S)], Sources); .print(Sources);
  -colour(sky, blue); -colour(sky, blue)[source(ann)];
  .findall(S, colour(sky, _)[source(S)], Left); .print(Left);
  ?~flies(Bird); .print(Bird);
  .findall(Y, ancestor(a, Y), Ys); .print(Ys, .count(ancestor(_, _)));
  ?len([a, b, c], Len); ?same(Len, Same); .print(Len, Same);
  .findall(X, odd(X) | X = none, Odd); .print(Odd);
  +mood(good)[degree(3)]; +mood(good)[why(sun)]; ?mood(good)[why(W), degree(D)]; .print(W, D);
  ?price(apple, P); .print("price ", P);
  .abolish(n(_)); .count(n(_), None); .print(None);
  .wait(50); .stopMAS.

+n(X) : X > 3 <- .print("added ", X).
-n(X) <- .print("removed ", X).
+parent(X, Y) <- .print("initial ", X).
+mood(M)[why(W)] <- .print("because ", W).
+?price(Thing, 5) <- .print("asked for ", Thing).
