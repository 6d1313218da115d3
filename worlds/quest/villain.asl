// Villain cannot stand anyone's happiness. He names nobody, so he fits into any world.
{ include("library.asl") }

concern(make_trouble, 0.5).
concern(hinder(_, please(_)), 0.7).
concern(hinder(_, be_happy), 0.45).
concern(hinder(_, work), 0.35).
concern(hinder(_, harm(Me)), 0.6) :- .my_name(Me).

// He would die rather than look afraid, and sees no harm in pretending.
standard(show(fear, _), -0.8).
standard(show(distress, _), -0.5).
standard(pretend, 0.4).
standard(harm(Me), -0.7) :- .my_name(Me).
standard(harm(_), 0.6).
standard(punish(_), 0.6).
standard(free(_), -0.6).
standard(defuse, -0.5).
standard(please(_), -0.5).

preference(bomb, 0.5).
preference(rope, 0.4).
