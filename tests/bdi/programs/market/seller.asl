stock(plum, 5).
!open.
+!open <- .df_register(fruit).
+?price(pear, 2).
+?slow(1) <- .wait(300).
+!deliver(What)[source(Buyer)] <- .send(Buyer, tell, delivered(What)).
+!nag[source(Buyer)] <- .wait(300); .send(Buyer, tell, nagged).
+closing[source(Buyer)] <- .send(Buyer, tell, bye).
