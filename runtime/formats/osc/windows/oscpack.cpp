extern "C" {
#include "formats/osc/message.h"
}
#include "formats/osc/windows/oscpack_types.h"

#include <osc/OscReceivedElements.h>

static bool give(const osc::ReceivedMessageArgument &argument, OscArgumentTaker take, void *context) {
  char type = argument.TypeTag();
  auto give_number = [&](auto number) { return take(context, type, &number); };
  switch (type) {
  case osc::INT32_TYPE_TAG: return give_number(argument.AsInt32());
  case osc::CHAR_TYPE_TAG: return give_number(argument.AsInt32Unchecked());
  case osc::INT64_TYPE_TAG: return give_number(argument.AsInt64());
  case osc::FLOAT_TYPE_TAG: return give_number(argument.AsFloat());
  case osc::DOUBLE_TYPE_TAG: return give_number(argument.AsDouble());
  // liblo knows none of these, and so drops the message.
  case osc::RGBA_COLOR_TYPE_TAG:
  case osc::ARRAY_BEGIN_TYPE_TAG:
  case osc::ARRAY_END_TYPE_TAG: return false;
  default: return take(context, type, argument.AsStringUnchecked());
  }
}

bool osc_message_prepare(Error *) { return true; }

bool osc_message_read(char *bytes, size_t size, OscArgumentTaker take, void *context) {
  try {
    osc::ReceivedMessage message(osc::ReceivedPacket(bytes, size));
    for (auto each = message.ArgumentsBegin(); each != message.ArgumentsEnd(); ++each)
      if (!give(*each, take, context)) return false;
    return true;
  } catch (const osc::Exception &) {
    return false;
  }
}
