// Hero wants Victim's love, and cannot bear to see her harmed.
{ include("library.asl") }

concern(be_loved_by(victim), 0.5).
concern(help(victim, show(love, Me)), 0.9) :- .my_name(Me).
concern(hinder(_, harm(victim)), 0.8).
concern(hinder(_, harm(Me)), 0.65) :- .my_name(Me).

standard(free(_), 0.9).
standard(defuse, 0.7).
standard(bind(_), -0.8).
standard(bomb(_), -0.9).
standard(insult(_), -0.25).
standard(slap(_), -0.4).
standard(harm(_), -0.6).
standard(punish(_), 0.3).
standard(please(_), 0.4).
standard(work, 0.3).
standard(gloat, -0.5).

preference(victim, 0.8).
preference(mentor, 0.3).
preference(villain, -0.2).
preference(flower, 0.4).
preference(treasure, 0.6).
