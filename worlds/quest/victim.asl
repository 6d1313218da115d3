// Victim wants a quiet life and a little kindness, and will hurt nobody.
{ include("library.asl") }

concern(pass_time, 0.3).
concern(help(_, please(Me)), 0.6) :- .my_name(Me).
concern(hinder(_, harm(Me)), 0.9) :- .my_name(Me).

standard(free(_), 0.9).
standard(defuse, 0.7).
standard(bind(_), -0.8).
standard(bomb(_), -0.9).
standard(harm(_), -0.6).
standard(punish(_), -0.25).
standard(please(_), 0.4).
standard(work, 0.3).
standard(gloat, -0.5).

preference(hero, 0.1).
preference(mentor, 0.1).
preference(villain, -0.2).
preference(flower, 0.4).
preference(treasure, 0.9).
