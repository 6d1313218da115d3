// How intentions interleave, wait, and stop each other.
!a. !b. !later.
+!a <- .print(a1); .print(a2); !sub; +seen; .print(a3); !!c; .print(a4); .print(a5).
+!b <- .print(b1); .print(b2); .print(b3); if (true) { .print(b4) }; .print(b5); .print(b6); .print(b7); .print(b8).
+!sub <- .print(sub1); .print(sub2).
+seen <- .print(seen).
@whole[atomic] +!c <- .print(c1); !sub; .print(c2).

+!later <-
  .wait(200); !!ticker; !!waiter; .wait(100);
  .findall(G, .desire(G) & G \== later, Gs); .sort(Gs, Sorted); .print(.length(Sorted));
  if (.intend(ticker)) { .print("ticking") };
  .suspend(ticker); +go(1); .wait(600); .print("resuming"); .resume(ticker); .wait(100);
  .drop_desire(ticker); +signal(x); .wait(600);
  if (not .desire(ticker)) { .print("dropped") };
  !impatient; .wait(never, 10, _); .print("timed out");
  !!ticker; .drop_all_desires; .print("alone"); .wait(100); .stopMAS.
+!ticker <- .print(tick); .wait(400); !ticker.
+!waiter <- .wait(go(X)); .print("go ", X); .wait({+signal(_)}); .print("signalled").
+!impatient <- .wait(never, 10).
-!impatient[error(E)] <- .print(E).
