"""Characters and the models of mind that they are made of. They need Hamlet's native library."""

from .affect import AffectModel, Alma, Felt, Goal, Pad, Personality, Simplex
from .attention import Element, Focus
from .bdi import Agent, Atom, Failure, Intention, Plans, Term
from .character import Character, state
from .coping import Learner
from .language_model import (LanguageModel, ModelAnswer, News, answer_schema, describe_turn,
                             news_of, quote_speech)
from .townsperson import Townsperson

__all__ = ["AffectModel", "Agent", "Alma", "Atom", "Character", "Element", "Failure", "Felt",
           "Focus", "Goal", "Intention", "LanguageModel", "Learner", "ModelAnswer", "News", "Pad",
           "Personality", "Plans", "Simplex", "Term", "Townsperson", "answer_schema",
           "describe_turn", "news_of", "quote_speech", "state"]
