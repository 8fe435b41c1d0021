package dev.sluice.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputFieldsTest {
  private final InputFields fields =
      new InputFields(
          JsonText.parse(
              """
              {"properties": {
                 "text": {"type": "string"},
                 "whole": {"type": ["integer", "null"]},
                 "number": {"type": "number"},
                 "flag": {"type": "boolean"},
                 "list": {"type": "array"},
                 "tags": {"type": ["array", "null"], "items": {"type": "string"}},
                 "ids": {"type": "array", "items": {"type": "integer"}},
                 "days": {"type": "array", "items": {"type": "string", "enum": ["mon", "tue"]}},
                 "trees": {"type": "array", "items": {"$ref": "#/$defs/Tree"}},
                 "tree": {"anyOf": [{"$ref": "#/$defs/Tree"}, {"type": "null"}]},
                 "any": {}},
               "$defs": {"Tree": {"type": "object"}}}
              """));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          text=01220                 | {"text":"01220"}
          text=true                  | {"text":"true"}
          text=[1]                   | {"text":"[1]"}
          text=a=b                   | {"text":"a=b"}
          text=                      | {"text":""}
          any=5                      | {"any":"5"}
          unknown=5                  | {"unknown":"5"}
          whole=+007                 | {"whole":7}
          whole=9007199254740993     | {"whole":9007199254740993}
          whole=                     | {}
          number=-.5                 | {"number":-0.5}
          number=NaN                 | {"number":"NaN"}
          number=1,5                 | {"number":"1,5"}
          number=1e999999999         | {"number":"1e999999999"}
          flag=TRUE                  | {"flag":true}
          flag=maybe                 | {"flag":"maybe"}
          list=[1,2]                 | {"list":[1,2]}
          tags=01220                 | {"tags":["01220"]}
          tags=New York              | {"tags":["New York"]}
          tags=a,2,                  | {"tags":["a","2"]}
          tags=                      | {}
          ids=1, 2                   | {"ids":[1,2]}
          days=mon, tue              | {"days":["mon","tue"]}
          trees={"a":1,"b":2}        | {"trees":[{"a":1,"b":2}]}
          tree={"a":1}               | {"tree":{"a":1}}
          {"number":0.1234567890123456789} | {"number":0.1234567890123456789}
          """)
  void schemaDecides(String argument, String json) {
    assertThat(TypedInput.parse(List.of(argument)).toJson(fields).toString()).isEqualTo(json);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          text=a text=b     | given twice
          text=Main Street  | is neither
          list=[1,          | are unclear
          =5                | is neither
          {"a": 1}          | only argument
          {"a":1,"a":2}     | Duplicate
          {"a":1}}          | not valid JSON
          {a:1}             | column 2
          """)
  void ambiguousArgumentsAreRefused(String arguments, String cause) {
    assertThatThrownBy(() -> TypedInput.parse(List.of(arguments.split(" "))).toJson(fields))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void repeatedKeyAddsToAList() {
    List<String> arguments = List.of("tags=a,b", "ids=1", "tags=Hello, world", "ids=[2,3]");

    assertThat(TypedInput.parse(arguments).toJson(fields).toString().replace('"', '\''))
        .isEqualTo("{'tags':['a','b','Hello, world'],'ids':[1,2,3]}");
  }

  @Test
  void textThatMayBeOneItemOrSeveralIsRefused() {
    assertThatThrownBy(() -> TypedInput.parse(List.of("tags=Hello, world")).toJson(fields))
        .hasMessageContainingAll("items of tags are unclear", "JSON");
  }

  @Test
  void bottomlessNestingIsRefused() {
    assertThatThrownBy(() -> TypedInput.parse(List.of("[".repeat(100_000))))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("nesting");
  }
}
