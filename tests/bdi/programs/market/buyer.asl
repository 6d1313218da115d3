// Only the buyer prints, so that the order of the lines does not depend on threads.
!shop.
+!shop <-
  .wait(300); .df_search(fruit, Found); .sort(Found, Sellers); .print(Sellers);
  .df_subscribe(fruit); .wait(200); .findall(p(A, S, F), provider(A, S)[source(F)], Ps); .sort(Ps, Providers); .print(Providers);
  .send(seller1, askOne, stock(pear, _), Stock); .print(Stock);
  .send(seller1, askOne, stock(fig, _), NoStock); .print(NoStock);
  .send(seller1, askOne, price(pear, _), Price); .print(Price);
  .send(seller2, askAll, stock(_, _), All); .sort(All, AllSorted); .print(AllSorted);
  .send(Sellers, askOne, stock(plum, _), Both); .sort(Both, BothSorted); .print(BothSorted);
  .send(seller1, askOne, slow(_), Late, 50); .print(Late);
  .send(seller2, askOne, stock(plum, _)); .wait(100);
  .send(seller1, tell, [wants(pear), wants(fig)]); .wait(100); .send(seller1, untell, wants(fig)); .wait(100);
  .send(seller1, askAll, wants(_), Wants); .print(Wants);
  .send(seller1, achieve, deliver(pear)); .send(seller2, achieve, nag); .wait(100);
  .send(seller2, unachieve, nag); .wait(400);
  .broadcast(tell, closing); .wait(200); .print(.count(bye[source(_)]));
  .stopMAS.
+stock(Fruit, N)[source(S)] <- .print(S, " has ", N, " ", Fruit).
+delivered(What)[source(S)] <- .print(What, " from ", S).
+nagged <- .print("never").
