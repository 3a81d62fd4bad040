// The library's own kernels, for what no driver call does well: strided copies, and fills of wide values.
// After a change here, run tools/make-ptx.
#ifndef GPUSHIM_COPY_KERNELS_CUH
#define GPUSHIM_COPY_KERNELS_CUH

namespace gpushim {

// Rows of bytes, laid out in up to seven further dimensions. Its bytes are numbered row by row, the first dimension
// the fastest, so that a copy can be cut into parts anywhere.
struct Section {
  struct Side {
    unsigned long address;
    long strides[7];
  };

  Side to;
  Side from;
  unsigned long extents[7];
  unsigned long row_bytes;
  int rank;
};

struct SectionPart {
  Section section;
  unsigned long begin;
  unsigned long end;
  unsigned long word_bytes;  // 1, 4, 8 or 16; it divides every address, stride and length
};

struct alignas(16) Bytes16 {
  unsigned long low;
  unsigned long high;
};

struct Fill {
  Bytes16 pattern;  // as it lies at a multiple of 16
  unsigned long begin;
  unsigned long end;
};

#ifdef GPUSHIM_DEVICE_CODE

__device__ inline unsigned long thread_index() { return 1UL * blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline unsigned long thread_total() { return 1UL * gridDim.x * blockDim.x; }

template <class Word>
__device__ inline void copy_word(Word* to, const Word* from) {
  *to = *from;
}

// This gives one store. Assigning the struct gives two, each a transaction on the bus, which is ten times as slow.
__device__ inline void copy_word(Bytes16* to, const Bytes16* from) {
  const unsigned long low = from->low;
  const unsigned long high = from->high;
  to->low = low;
  to->high = high;
}

template <class Word>
__device__ inline void copy_words(const SectionPart& part) {
  const Section& section = part.section;
  for (unsigned long at = part.begin + thread_index() * sizeof(Word); at < part.end;
       at += thread_total() * sizeof(Word)) {
    unsigned long rest = at / section.row_bytes;
    unsigned long to = section.to.address + (at - rest * section.row_bytes);
    unsigned long from = section.from.address + (at - rest * section.row_bytes);
    for (int axis = 0; axis < section.rank; ++axis) {
      const unsigned long above = axis + 1 == section.rank ? 0 : rest / section.extents[axis];
      const unsigned long index = rest - above * section.extents[axis];
      to += index * section.to.strides[axis];
      from += index * section.from.strides[axis];
      rest = above;
    }
    copy_word(reinterpret_cast<Word*>(to), reinterpret_cast<const Word*>(from));
  }
}

extern "C" __global__ void gpushim_copy_section(SectionPart part) {
  switch (part.word_bytes) {
    case 16: return copy_words<Bytes16>(part);
    case 8: return copy_words<unsigned long>(part);
    case 4: return copy_words<unsigned>(part);
    default: return copy_words<unsigned char>(part);
  }
}

extern "C" __global__ void gpushim_fill_pattern(Fill fill) {
  for (unsigned long word = (fill.begin & ~15UL) + thread_index() * 16; word < fill.end; word += thread_total() * 16) {
    if (word >= fill.begin && word + 16 <= fill.end) {
      *reinterpret_cast<Bytes16*>(word) = fill.pattern;
      continue;
    }
    for (unsigned long at = word < fill.begin ? fill.begin : word; at < word + 16 && at < fill.end; ++at) {
      const unsigned long half = at % 16 < 8 ? fill.pattern.low : fill.pattern.high;
      *reinterpret_cast<unsigned char*>(at) = static_cast<unsigned char>(half >> at % 8 * 8);
    }
  }
}

#endif

}  // namespace gpushim

#endif
