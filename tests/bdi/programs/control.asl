// Subgoals that answer, branches, loops and recovery from failure.
item(a, 1). item(b, 2). count(0).
!main.
+!main <-
  !factorial(5, F); !sum(100, 0, S); !build(3, L); .print(F, " ", S, " ", L);
  for (.member(X, [1, 2, 3])) { if (X == 1) { .print(one) } elif (X == 2) { .print(two) } else { .print(many) } }
  for (item(K, V)) { W = V * 10; for (.range(I, 1, V)) { .print(K, W, I) } }
  while (count(C) & C < 3) { Next = C + 1; -+count(Next); .print("round ", Next) }
  K = free; .print(K);
  if (item(Found, 2)) { .print(found) }; .print(Found);
  !risky(R); .print("recovered with ", R);
  !missing_test; !bad_constraint; !nothing_applies(1); !outer; !retry(0);
  G = greet(you); !G; !tagged[tone(soft)];
  .stopMAS.

+!factorial(0, 1).
+!factorial(N, F) <- !factorial(N - 1, G); F = N * G.
+!sum(0, S, S).
+!sum(N, A, S) <- !sum(N - 1, A + N, S).
+!build(0, []).
+!build(N, [N | T]) <- !build(N - 1, T).

+!risky(R) <- R = spoiled; .fail.
-!risky(R)[error(E)] <- R = E.
+!missing_test <- ?absent(_).
-!missing_test[error(E), code_line(L)] <- .print(E, " on line ", L).
+!bad_constraint <- 1 > 2.
-!bad_constraint[error(E)] <- .print(E).
+!nothing_applies(X) : X > 1.
-!nothing_applies(_)[error(E)] <- .print(E).
+!outer <- !inner; .print("never").
+!inner <- !unknown.
-!outer[error(E)] <- .print("outer caught ", E).
+!retry(N) <- N >= 2; .print("worked at ", N).
-!retry(N) <- !retry(N + 1).
+!greet(Who)[source(S)] <- .print("hello ", Who, " from ", S).
+!tagged[tone(loud)] <- .print("LOUD").
+!tagged[tone(T)] <- .print(T).
