package dev.sluice.core.schema;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.lang.reflect.AnnotatedType;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.introspect.ClassIntrospector;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads what Jackson may write for a type.
 *
 * <p>Clients reject a result that breaks its schema, so this promises only what is certain: any
 * reference may be null whatever its annotations say, and a class that is not final may be
 * anything.
 */
final class OutputShapes extends ShapeReader {
  private final ClassIntrospector introspector;

  OutputShapes(JsonMapper mapper) {
    super(mapper);
    introspector = mapper.serializationConfig().classIntrospectorInstance();
  }

  @Override
  Shape read(JavaType type, @Nullable AnnotatedType use) {
    Class<?> raw = type.getRawClass();
    // Jackson writes these with serializers of their own: chars as one string, NaN as "NaN".
    if (raw == char[].class || raw.getName().equals("java.util.OptionalDouble")) {
      return Shape.ANY;
    } else if (raw == double[].class || raw == float[].class) {
      return new Shape.ListOf(Shape.ANY);
    } else if (type.isContainerType() && !type.isArrayType() && !isFromTheJdk(type)) {
      return Shape.ANY;
    }
    Shape shape = super.read(type, use);
    // A URI may be relative and a duration negative, which the formats of those names forbid.
    return shape instanceof Shape.Scalar scalar
        ? new Shape.Scalar(
            scalar.schema().remove(List.of("format")), scalar.expected(), scalar.accepts())
        : shape;
  }

  @Override
  Shape element(JavaType type, @Nullable AnnotatedType use) {
    Shape shape = read(type, null);
    boolean mayBeNaN = type.hasRawClass(double.class) || type.hasRawClass(float.class);
    return (type.isPrimitive() && !mayBeNaN) ? shape : Shape.OrNull.of(shape);
  }

  @Override
  Shape key(JavaType type) {
    return Shape.ANY;
  }

  @Override
  Shape object(JavaType type) {
    if (!type.isFinal() || isFromTheJdk(type) || type.isTypeOrSubTypeOf(Iterable.class)) {
      return Shape.ANY;
    }
    BeanDescription bean =
        introspector.introspectForSerialization(
            type, introspector.introspectClassAnnotations(type));
    if (Annotations.customize(bean.getClassInfo())
        || bean.findJsonValueAccessor() != null
        || bean.findAnyGetter() != null
        || type.isTypeOrSubTypeOf(JacksonSerializable.class)) {
      return Shape.ANY;
    }
    boolean mayOmit =
        bean.getClassInfo().hasAnnotation(JsonInclude.class)
            || bean.getClassInfo().hasAnnotation(JsonIgnoreProperties.class);
    return fill(
        type,
        true,
        shape ->
            bean.findProperties().stream()
                .filter(BeanPropertyDefinition::couldSerialize)
                .forEach(property -> shape.add(field(property, mayOmit))));
  }

  private ObjectShape.Field field(BeanPropertyDefinition property, boolean mayOmit) {
    AnnotatedMember accessor = property.getAccessor();
    boolean custom =
        Annotations.customize(accessor) || accessor.hasAnnotation(JsonIgnoreProperties.class);
    return new ObjectShape.Field(
        property.getName(),
        List.of(),
        custom ? Shape.ANY : element(accessor.getType(), null),
        !mayOmit && !custom && !accessor.hasAnnotation(JsonInclude.class),
        true,
        property.getMetadata().getDescription());
  }
}
