//! Data classes and models, with none of their libraries installed.

use sextant_fixture::check_change;

#[test]
fn a_field_that_a_record_lacks_is_an_error() {
    check_change(
        r#"
=== records.py
import attrs, dataclasses, pydantic, sqlmodel, typing
@dataclasses.dataclass
class Item:
    url: str
@dataclasses.dataclass(kw_only=True)
class Book(Item):
    pages: int
@attrs.define
class Point:
    _x: int
class Pair(typing.NamedTuple):
    left: int
class User(pydantic.BaseModel):
    email: str
    name: str | None
    age: int = pydantic.Field(0, gt=0)
class Hero(sqlmodel.SQLModel, table=True):
    power: int
class Row(typing.TypedDict):
    title: str
    note: typing.NotRequired[str]
=== use.py (after)
from records import *
def read(item: Item, point: Point, pair: Pair, user: User, hero: Hero, row: Row) -> Row:
    item.email
#^ error missing-name: `Item` has no `email`
    point.y
#^ error missing-name
    pair.right, pair._asdict(), pair.count(1)
#^ error missing-name: `right`
    user.emial, user.model_dump(), user.dict()
#^ error missing-name: did you mean `email`?
    hero.speed, hero.sqlmodel_update({})
#^ error missing-name: `speed`
    row["titel"], row["note"], row.get("other")
#^ warning literal-mismatch: did you mean `title`?
    item.pages
    return {"note": ""}
#^ error literal-mismatch: `title`
Book("a", pages=1), Point(x=1), Pair(1), User(email="a"), Hero(), Row(title="a")
Book("a", 1)
#^ error call-mismatch: takes 1
Point(x=1, y=1)
#^ error call-mismatch: `y`
Pair()
#^ error call-mismatch: `left`
User(name="a")
#^ error literal-mismatch: this call leaves out `email`
Hero(speed=1)
#^ error literal-mismatch: `speed`
"#,
    );
}

#[test]
fn a_model_that_may_take_more_passes() {
    check_change(
        r#"
=== a.py (after)
from dataclasses import dataclass
from pydantic import BaseModel, ConfigDict, Field, model_validator
from library import Mixin, SETTINGS
class Loose(BaseModel):
    model_config = ConfigDict(extra="allow")
class Shared(BaseModel):
    model_config = SETTINGS
class Aliased(BaseModel):
    user_id: int = Field(alias="userId")
class Rewritten(BaseModel):
    new: int
    @model_validator(mode="before")
    def upgrade(cls, data): ...
class Mixed(Mixin, BaseModel): ...
@dataclass
class Tagged:
    name: str
def tag(it): it.mark = 1
Loose(any=1).any, Shared(any=1).any, Aliased(userId=1), Rewritten(old=1), Mixed(any=1).any
Tagged("a").mark
"#,
    );
}

#[test]
fn a_django_model_has_its_fields_and_what_django_adds() {
    check_change(
        r#"
=== models.py (before)
from django.db import models
class Author(models.Model):
    name = models.CharField()
=== models.py (after)
from django.db import models
class Author(models.Model):
    full_name = models.CharField()
class Profile(models.Model):
    author = models.OneToOneField(Author)
    editor = models.ForeignKey(Author, related_name="edited")
=== admin.py
from models import Author
def names():
    return [author.name for author in Author.objects.order_by("id")]
#^ error removed-name: renamed it to `full_name`
Author.objects.filter(name__startswith="a")
#^ error literal-mismatch: `Author` has no `name`
=== forms.py
def fill(author): author.name = "a"
=== views.py (after)
from models import Author, Profile
author = Author.objects.annotate(total=1, n=1).get(pk=1, profile__id=1, total__gt=1, n=1)
author.total, author.edited, author.profile, author.book_set, author.save(), Author.DoesNotExist
Profile(author_id=1).editor.nickname
#^ error missing-name: `Author` has no `nickname`
Author(nickname="a")
#^ error literal-mismatch: `nickname`
"#,
    );
}

#[test]
fn an_instance_of_a_class_with_abstract_methods_is_an_error() {
    check_change(
        r#"
=== base.py (before)
from abc import ABC, abstractmethod
class Store(ABC): ...
class Loose: ...
=== base.py (after)
from abc import ABC, abstractmethod
class Store(ABC):
    @abstractmethod
    def drop(self): ...
class Loose:
    @abstractmethod
    def drop(self): ...
=== stores.py
from base import Loose, Store
from library import Mixin
class Disk(Store): ...
class Unused(Store): ...
class Whole(Store):
    def drop(self): ...
class Mixed(Mixin, Store): ...
=== main.py
from stores import Disk, Loose, Mixed, Whole
Disk()
#^ error unmet-interface: `drop`
Whole(), Mixed(), Loose()
"#,
    );
}

#[test]
fn a_renamed_field_is_missed_whatever_else_bears_its_name() {
    check_change(
        r#"
=== child.py
from django.db import models
class Child(models.Model): ...
=== models.py (before)
from django.contrib.auth.models import AbstractUser
from django.db import models
class Note(models.Model):
    child = models.IntegerField()
class User(AbstractUser):
    bio = models.TextField()
=== models.py (after)
from django.contrib.auth.models import AbstractUser
from django.db import models
class Note(models.Model):
    baby = models.IntegerField()
class User(AbstractUser):
    about = models.TextField()
=== views.py
from models import Note, User
Note.objects.first().child
#^ error removed-name: `baby`
User.objects.first().bio
#^ warning removed-name: a base from a library
"#,
    );
}

#[test]
fn a_model_s_renamed_property_is_missed_beside_computed_relations() {
    check_change(
        r#"
=== keys.py
from django.db import models
class Key(models.Model):
    owner = models.ForeignKey("Check", related_name="%(class)s_keys")
=== models.py (before)
from django.db import models
class Check(models.Model):
    @property
    def unique_key(self): return self.pk
=== models.py (after)
from django.db import models
class Check(models.Model):
    @property
    def fingerprint(self): return self.pk
=== views.py
from models import Check
def show(check: Check): return check.unique_key
#^ error removed-name: renamed it to `fingerprint`
"#,
    );
}

#[test]
fn django_gives_a_field_only_its_own_getters() {
    check_change(
        r#"
=== models.py (before)
from django.db import models
class Job(models.Model):
    due = models.DateField()
    def get_due_label(self): ...
=== models.py (after)
from django.db import models
class Job(models.Model):
    due = models.DateField()
    def deadline_label(self): ...
    def show(self): return self.get_due_display(), self.get_next_by_due()
=== views.py
from models import Job
Job().get_due_label()
#^ error removed-name
"#,
    );
}

#[test]
fn assigning_a_django_field_gives_it_no_more_companions() {
    check_change(
        r#"
=== models.py (before)
from django.db import models
class Job(models.Model):
    status = models.CharField()
    def get_status(self): ...
    def start(self): self.status = "up"
=== models.py (after)
from django.db import models
class Job(models.Model):
    status = models.CharField()
    def current_status(self): ...
    def start(self): self.status = "up"
    def show(self): return self.get_status_display()
    def colour(self): return self.status_colour
#^ error missing-name
=== views.py
from models import Job
Job().get_status()
#^ error removed-name
"#,
    );
}
