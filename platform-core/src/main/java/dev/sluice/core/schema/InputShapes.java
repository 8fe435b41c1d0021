package dev.sluice.core.schema;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sluice.core.config.Nullability;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyName;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.introspect.ClassIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.StringNode;

/** Reads what a type accepts. Nothing may be null or absent unless its declaration says so. */
final class InputShapes extends ShapeReader {
  private final ClassIntrospector introspector;

  InputShapes(JsonMapper mapper) {
    super(mapper);
    introspector = mapper.deserializationConfig().classIntrospectorInstance();
  }

  @Override
  Shape element(JavaType type, @Nullable AnnotatedType use) {
    Shape shape = read(type, use);
    boolean nullable = isOptional(type) || (use != null && Nullability.isMarked(use));
    return nullable ? Shape.OrNull.of(shape) : shape;
  }

  @Override
  Shape key(JavaType type) {
    if (type.isEnumType() && read(type, null) instanceof Shape.Choice choice) {
      return new Shape.Choice(
          choice.values().stream()
              .<JsonNode>map(value -> StringNode.valueOf(value.asString("")))
              .toList());
    }
    return Scalars.asKey(type.getRawClass());
  }

  @Override
  Shape object(JavaType type) {
    if (isFromTheJdk(type)) {
      throw unreadable(type);
    }
    BeanDescription bean =
        introspector.introspectForDeserialization(
            type, introspector.introspectClassAnnotations(type));
    if (Annotations.customize(bean.getClassInfo())) {
      return Shape.ANY;
    }
    AnnotatedMember wrapped = bean.findJsonValueAccessor();
    if (wrapped != null) {
      return read(wrapped.getType(), null);
    }
    List<BeanPropertyDefinition> properties =
        bean.findProperties().stream().filter(BeanPropertyDefinition::couldDeserialize).toList();
    if (!bean.getPotentialCreators().getExplicitDelegating().isEmpty()
        || properties.stream().anyMatch(p -> p.getMutator().hasAnnotation(JsonUnwrapped.class))) {
      return Shape.ANY;
    }
    boolean constructible =
        bean.findDefaultConstructor() != null || bean.getPotentialCreators().hasPropertiesBased();
    if (!type.isRecordType() && (type.isAbstract() || !constructible)) {
      throw unreadable(type);
    }
    JsonIgnoreProperties ignored = bean.getClassInfo().getAnnotation(JsonIgnoreProperties.class);
    boolean allowsUnknown =
        bean.findAnySetterAccessor() != null || (ignored != null && ignored.ignoreUnknown());
    return fill(type, allowsUnknown, shape -> properties.forEach(p -> shape.add(field(type, p))));
  }

  private ObjectShape.Field field(JavaType owner, BeanPropertyDefinition property) {
    JavaType type = property.getPrimaryType();
    Field backing = backingField(owner.getRawClass(), property.getInternalName());
    AnnotatedType use = backing == null ? parameterType(property) : backing.getAnnotatedType();
    boolean nullable =
        isOptional(type)
            || (use != null && Nullability.isMarked(use))
            || (backing != null && Nullability.isMarked(backing))
            || (property.hasGetter() && Nullability.isMarked(property.getGetter().getAnnotated()));
    // A bean's setter need not be called, which leaves the field at its initial value.
    boolean required = property.isRequired() || (property.hasConstructorParameter() && !nullable);
    return new ObjectShape.Field(
        property.getName(),
        property.findAliases().stream().map(PropertyName::getSimpleName).toList(),
        Annotations.customize(property.getMutator()) ? Shape.ANY : read(type, use),
        required,
        nullable,
        property.getMetadata().getDescription());
  }

  private static @Nullable Field backingField(Class<?> owner, String name) {
    for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          return field;
        }
      }
    }
    return null;
  }

  private static @Nullable AnnotatedType parameterType(BeanPropertyDefinition property) {
    return property.getMutator() instanceof AnnotatedParameter parameter
            && parameter.getOwner().getMember() instanceof Executable creator
        ? creator.getAnnotatedParameterTypes()[parameter.getIndex()]
        : null;
  }

  private static boolean isOptional(JavaType type) {
    return type.getRawClass().getName().startsWith("java.util.Optional");
  }

  private static IllegalArgumentException unreadable(JavaType type) {
    return new IllegalArgumentException(type.getRawClass().getName() + " cannot be read from JSON");
  }
}
