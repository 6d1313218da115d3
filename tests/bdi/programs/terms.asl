// How terms are printed, ordered and computed.
!main.
+!main <-
  .print(1 + 2 * 3, " ", 7 / 2, " ", 7 div 2, " ", -7 div 2, " ", 7 mod 3, " ", -7 mod 3, " ", 2 ** 10);
  .print(1 / 3, " ", 0.0001, " ", 12345678.5, " ", 1e10, " ", .5, " ", -(2 + 1), " ", 2 ** 3 ** 2);
  .print(math.abs(-2), math.round(2.5), math.round(-2.5), math.floor(-1.5), math.min(1, 2), math.max([4, 9, 2]));
  .print(f(a, "b c", [1, [2], g(x)])[z, a(1)], " ", ~p(1), " ", [], " ", 'Odd name');
  .print("unbound: ", Nothing);
  .sort([b, 2, "s", [1, 2], [3], f(a), a(z, z), 1, ~a, c, "r", f(1)], Sorted); .print(Sorted);
  .min([offer(3, a), offer(1, z), offer(1, b)], Min); .max([1, 5, 3], Max); .print(Min, Max);
  .reverse([1, 2, 3], R); .reverse("abc", RS); .nth(1, [a, b, c], N); .print(R, RS, N);
  .concat([1], [2, 3], [], L); .concat("a", 1, b, f("x"), S); .print(L, " ", S);
  .length([a, b], LL); .print(LL, .length("four"), .length([]) + 1);
  [H | T] = [1, 2, 3]; f(A, g(B)) = f(1, g(A)); .print(H, T, A, B);
  for (.nth(I, [x, y, x], x)) { .print("x at ", I) };
  if (a < b & 1 < a & "a" < a & 2 >= 2 & f(1) \== f(2) & f(1) == f(1)) { .print("ordered") };
  if (p[a] = p[a, b] & not (p[a, b] = p[a]) & p[a] \== p) { .print("annotations are subsets") };
  V[k(K)] = q[k(7)]; .print(V, K);
  .print("a \"quoted\" word");
  .stopMAS.
