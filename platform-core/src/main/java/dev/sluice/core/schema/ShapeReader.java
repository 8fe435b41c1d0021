package dev.sluice.core.schema;

import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a Java type into a shape: the part that is the same for input and for output. */
abstract sealed class ShapeReader permits InputShapes, OutputShapes {
  final JsonMapper mapper;
  private final Map<JavaType, ObjectShape> unfinished = new HashMap<>();

  ShapeReader(JsonMapper mapper) {
    this.mapper = mapper;
  }

  /** Returns the shape of a list's item or a map's value, with null if it may be that. */
  abstract Shape element(JavaType type, @Nullable AnnotatedType use);

  /** Returns the shape of a map's keys, which are strings in JSON whatever their type. */
  abstract Shape key(JavaType type);

  /** Returns the shape of a record, a bean or any other class that is no container. */
  abstract Shape object(JavaType type);

  /**
   * Returns the shape of a type's values other than null.
   *
   * @param use the type as it was declared, with its annotations, where that is known
   */
  Shape read(JavaType type, @Nullable AnnotatedType use) {
    Class<?> raw = type.getRawClass();
    Shape scalar = Scalars.of(raw);
    if (scalar != null) {
      return scalar;
    } else if (raw == ObjectNode.class) {
      return new Shape.MapOf(Shape.ANY);
    } else if (raw == ArrayNode.class) {
      return new Shape.ListOf(Shape.ANY);
    } else if (raw == Object.class || type.isTypeOrSubTypeOf(JsonNode.class)) {
      return Shape.ANY;
    } else if (raw.isEnum()) {
      return new Shape.Choice(
          Arrays.stream(raw.getEnumConstants()).<JsonNode>map(mapper::valueToTree).toList());
    } else if (type.isReferenceType()) {
      return read(type.getReferencedType(), contentOf(use));
    } else if (type.isArrayType() || type.isCollectionLikeType()) {
      return new Shape.ListOf(element(type.getContentType(), contentOf(use)));
    } else if (type.isMapLikeType()) {
      return new Shape.MapOf(
          key(type.getKeyType()), element(type.getContentType(), contentOf(use)));
    }
    ObjectShape enclosing = unfinished.get(type);
    if (enclosing == null) {
      return object(type);
    }
    enclosing.markRecursive();
    return enclosing;
  }

  /** Makes an object's shape, which its own fields may refer to while they are added. */
  final ObjectShape fill(JavaType type, boolean allowsUnknown, Consumer<ObjectShape> addFields) {
    ObjectShape shape = new ObjectShape(type.getRawClass().getSimpleName(), allowsUnknown);
    unfinished.put(type, shape);
    addFields.accept(shape);
    unfinished.remove(type);
    return shape;
  }

  static boolean isFromTheJdk(JavaType type) {
    ClassLoader loader = type.getRawClass().getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }

  private static @Nullable AnnotatedType contentOf(@Nullable AnnotatedType use) {
    if (use instanceof AnnotatedParameterizedType generic) {
      AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
      return arguments.length == 0 ? null : arguments[arguments.length - 1];
    }
    return use instanceof AnnotatedArrayType array
        ? array.getAnnotatedGenericComponentType()
        : null;
  }
}
